// The token, shared by every tab of this browser.
import { useSyncExternalStore } from "react";

const KEY = "datamind.token";
const CHANGED = "storage";

export const readToken = () => localStorage.getItem(KEY);

export function storeToken(token: string | null) {
  if (token) localStorage.setItem(KEY, token);
  else localStorage.removeItem(KEY);
  // The browser tells only the other tabs.
  dispatchEvent(new Event(CHANGED));
}

/** A refusal can arrive after the user has signed in again. */
export function dropToken(refused: string | null) {
  if (refused === readToken()) storeToken(null);
}

function subscribe(onChange: () => void) {
  addEventListener(CHANGED, onChange);
  return () => removeEventListener(CHANGED, onChange);
}

/** Undefined until the page runs in a browser. */
export const useToken = () => useSyncExternalStore(subscribe, readToken, () => undefined);
