import { useMutation, useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";

import { api } from "@/api/client";
import { insightsQuery, ofRun, reportQuery, runsQuery } from "@/api/queries";
import { useDataset } from "@/dataset/current";
import { count } from "@/lib/format";
import { Button } from "@/ui/button";
import { Notice } from "@/ui/states";

export function StaleNotice() {
  const { id, active_jobs } = useDataset();
  const reported = new Set(useQuery(reportQuery(id)).data?.run_ids);
  // Also where the new try got no answer, or the question has other words by now.
  const triedSince = new Set(useQuery(runsQuery(id)).data?.flatMap((run) => (reported.has(run.id) ? run.rq_id : [])));
  const insights = useQuery(insightsQuery(id)).data ?? [];
  const stale = insights.filter((each) => each.latest && each.stale && each.in_report && !triedSince.has(each.rq_id));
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
