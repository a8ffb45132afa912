// A view outlives what it shows by a moment. If an event or a timer made it read again then, the answer would be a 404.
import { matchQuery, type QueryKey, type QueryPersister, useMutation, useQueryClient } from "@tanstack/react-query";

export interface Deletion {
  request: () => Promise<unknown>;
  /** How the keys begin of the queries that ask about the thing itself. */
  ends?: QueryKey;
  /** How the keys begin of the queries that list it. */
  outdates: QueryKey;
}

/** Every read passes through this. What is being deleted is not asked for again. */
export const unlessBeingDeleted: QueryPersister = (read, context, query) => {
  const isGoing = context.client.isMutating({
    predicate: ({ meta }) => !!meta?.ends && matchQuery({ queryKey: meta.ends }, query),
  });
  return isGoing && query.state.data !== undefined ? query.state.data : read(context);
};

export function useDeletion({ request, ends, outdates }: Deletion) {
  const cache = useQueryClient();
  return useMutation({
    meta: { ends },
    async mutationFn() {
      // A read that is on its way must not be overtaken.
      if (ends) await cache.refetchQueries({ queryKey: ends, fetchStatus: "fetching" }, { cancelRefetch: false });
      await request();
    },
    async onSettled() {
      await cache.invalidateQueries({ queryKey: outdates });
      if (ends) await cache.invalidateQueries({ queryKey: ends, refetchType: "none" });
    },
  });
}
