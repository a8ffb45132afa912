import { MutationCache, QueryClient, type QueryKey } from "@tanstack/react-query";
import { toast } from "sonner";

import { unlessBeingDeleted } from "./deletion";

declare module "@tanstack/react-query" {
  interface Register {
    mutationMeta: { showsOwnError?: boolean; ends?: QueryKey };
  }
}

/** Give this to a mutation whose form shows the error in place. */
export const showsOwnError = { meta: { showsOwnError: true } };

export const createCache = () =>
  new QueryClient({
    defaultOptions: {
      // Events say when data is old, and a reconnection tries failed requests again.
      // The server is on this computer, so the browser's idea of being offline does not count.
      queries: { staleTime: Infinity, retry: false, networkMode: "always", persister: unlessBeingDeleted },
      mutations: { networkMode: "always" },
    },
    mutationCache: new MutationCache({
      onError(error, _variables, _result, { meta }) {
        if (!meta?.showsOwnError) toast.error(error.message);
      },
    }),
  });
