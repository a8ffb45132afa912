import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Activity, type ReactNode, useEffect, useState } from "react";

import { showsOwnError } from "@/api/cache";
import { api, body } from "@/api/client";
import type { Credentials, LinkCode } from "@/api/schema";
import { storeToken, useToken } from "@/api/session";

import { SignIn } from "./sign-in";

/** Asks for a login in place of the page. The page keeps its address, and whatever was typed into it. */
export function Gate({ children }: { children: ReactNode }) {
  const token = useToken();
  const cache = useQueryClient();
  const [wasSignedIn, setWasSignedIn] = useState(false);
  if (token && !wasSignedIn) setWasSignedIn(true);

  const login = useMutation({
    ...showsOwnError,
    mutationFn: (proof: Credentials | LinkCode) => body(api.POST("/auth/login", { body: proof })),
    onSuccess: ({ access_token }) => storeToken(access_token),
  });
  const { mutate } = login;

  useEffect(() => {
    if (!token) void cache.invalidateQueries({ refetchType: "none" });
  }, [token, cache]);

  useEffect(() => {
    // The link's code is in the fragment, which a browser never sends, so no log can hold it.
    function redeemLink() {
      const code = new URLSearchParams(location.hash.slice(1)).get("code");
      if (!code) return;
      history.replaceState(history.state, "", location.pathname + location.search);
      mutate({ code });
    }
    redeemLink();
    addEventListener("hashchange", redeemLink);
    return () => removeEventListener("hashchange", redeemLink);
  }, [mutate]);

  return (
    <>
      {token === null && (
        <SignIn hasExpired={wasSignedIn} isBusy={login.isPending} error={login.error} onSubmit={mutate} />
      )}
      {wasSignedIn && <Activity mode={token ? "visible" : "hidden"}>{children}</Activity>}
    </>
  );
}
