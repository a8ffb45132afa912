import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useRouter } from "next/navigation";

import { api } from "@/api/client";
import { datasetQuery, ofDataset } from "@/api/queries";
import { datasetHref } from "@/lib/address";
import { Button } from "@/ui/button";

import { useRecall } from "./recall";

/** Proposes questions, answers each, and shows the findings as they come. */
export function AnalyseButton({ id }: { id: string }) {
  const router = useRouter();
  const cache = useQueryClient();
  const use_rag = useRecall(id).isOn;
  const analyse = useMutation({
    mutationFn: () =>
      api.POST("/datasets/{dataset_id}/questions", {
        ...ofDataset(id),
        body: { use_rag, fields: [], run: true, wait: false },
      }),
    onSuccess: () => {
      void cache.invalidateQueries(datasetQuery(id));
      router.push(datasetHref("insights", id));
    },
  });
  return (
    <Button look="primary" icon={Play} busy={analyse.isPending} onClick={() => analyse.mutate()}>
      Analyse
    </Button>
  );
}
