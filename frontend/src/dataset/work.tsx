import { useMutation, useQuery } from "@tanstack/react-query";
import { Square } from "lucide-react";

import { allPages, api, type ApiError } from "@/api/client";
import { isActive, jobsQuery, ofRun, runsQuery, statusQuery, withQuery } from "@/api/queries";
import type { Job } from "@/api/schema";
import { count } from "@/lib/format";
import { Button } from "@/ui/button";
import { Working } from "@/ui/progress";

const DOING: Partial<Record<Job["kind"], string>> = {
  questions: "Looking for questions",
  clean: "Cleaning the table",
  report: "Writing the report",
};

/** What is being done for a dataset, and the way to stop it. */
export function Work({ id }: { id: string }) {
  const jobs = useQuery(jobsQuery(id)).data?.filter(isActive) ?? [];
  const left = useQuery(runsQuery(id)).data?.filter(isActive).length ?? 0;
  const model = useQuery(statusQuery).data?.model;
  const stop = useMutation({ mutationFn: () => stopAnalysis(id, jobs) });

  const text = [...new Set(jobs.map((job) => DOING[job.kind])), left && `${count(left, "question")} to go`]
    .filter(Boolean)
    .join(" · ");
  if (!text) return null;
  const isAnalysing = !!left || jobs.some((job) => job.kind === "questions");
  return (
    <div className="flex min-w-0 items-center gap-3 text-[13px]">
      <Working activity={(isAnalysing ? model?.activity : null) ?? { text, done: null, total: null }} />
      {isAnalysing && (
        <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate()}>
          Stop
        </Button>
      )}
    </div>
  );
}

async function stopAnalysis(id: string, jobs: Job[]) {
  const unlessEnded = (error: unknown) => {
    if ((error as ApiError).status !== 409) throw error;
  };
  for (const job of jobs.filter((each) => each.kind === "questions")) {
    const params = { path: { dataset_id: id, job_id: job.id } };
    await api.POST("/datasets/{dataset_id}/jobs/{job_id}/cancel", { params }).catch(unlessEnded);
  }
  // Read afresh, since the proposal queued runs until just now. The last first, so that none gets to start.
  const runs = await allPages((page) => api.GET("/datasets/{dataset_id}/runs", withQuery(id, page)));
  for (const run of runs.filter(isActive).reverse()) {
    await api.POST("/datasets/{dataset_id}/runs/{run_id}/cancel", ofRun(id, run.id)).catch(unlessEnded);
  }
}
