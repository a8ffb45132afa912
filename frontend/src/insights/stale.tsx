import { useMutation } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";

import { api } from "@/api/client";
import { ofRun } from "@/api/queries";
import { useDataset } from "@/dataset/current";
import { count } from "@/lib/format";
import { Button } from "@/ui/button";
import { Notice } from "@/ui/states";

import { useLatest } from "./standing";

export function StaleNotice() {
  const { id, active_jobs } = useDataset();
  const stale = [...useLatest(id)].filter((insight) => insight.stale && insight.in_report);
  const again = useMutation({
    mutationFn: async () => {
      for (const { run_id } of stale) await api.POST("/datasets/{dataset_id}/runs/{run_id}/retry", ofRun(id, run_id));
    },
  });
  if (!stale.length) return null;
  const action = (
    <Button icon={RotateCw} busy={again.isPending || !!active_jobs} onClick={() => again.mutate()}>
      Run again
    </Button>
  );
  return (
    <Notice tone="warning" title="The table has changed" action={action}>
      The report leaves out {count(stale.length, "finding")} from before it was read or cleaned this way.
    </Notice>
  );
}
