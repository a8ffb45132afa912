import { store, useStored } from "@/lib/stored";

const KEY = "datamind.token";

export const readToken = () => localStorage.getItem(KEY);
export const storeToken = (token: string | null) => store(KEY, token);
export const useToken = () => useStored(KEY);

/** A refusal can arrive after the user has signed in again. */
export function dropToken(refused: string | null) {
  if (refused === readToken()) storeToken(null);
}
