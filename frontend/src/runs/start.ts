import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";

import { showsOwnError } from "@/api/cache";
import { runsQuery } from "@/api/queries";
import type { Run } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { datasetHref } from "@/lib/address";

/** Starts runs, and then shows the first. */
export function useStart<Wish = void>(start: (id: string, wish: Wish) => Promise<Run[]>, { hasForm = false } = {}) {
  const { id } = useDataset();
  const cache = useQueryClient();
  const router = useRouter();
  return useMutation({
    ...(hasForm && showsOwnError),
    mutationFn: (wish: Wish) => start(id, wish),
    onSuccess: async ([first]) => {
      await cache.invalidateQueries({ ...runsQuery(id), refetchType: "all" });
      if (first) router.push(datasetHref("runs", id, { run: first.id }));
    },
  });
}
