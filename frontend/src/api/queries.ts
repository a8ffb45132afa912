// Everything that the dashboard reads. A dataset's keys begin with its id, and `live.ts` says which event outdates which.
import { keepPreviousData, queryOptions } from "@tanstack/react-query";

import { allPages, api, body } from "./client";
import type { Experiment, Job, Run } from "./schema";

export type Stage = "as_read" | "cleaned";

// Progress in bytes is not sent as events.
const PROGRESS_MS = 1000;

export const isActive = ({ status }: Run | Job) => status === "queued" || status === "running";
export const ofDataset = (dataset_id: string) => ({ params: { path: { dataset_id } } });
export const ofRun = (dataset_id: string, run_id: string) => ({ params: { path: { dataset_id, run_id } } });
export const ofInsight = (dataset_id: string, insight_id: string) => ({ params: { path: { dataset_id, insight_id } } });
export const withQuery = <Query>(dataset_id: string, query: Query) => ({ params: { path: { dataset_id }, query } });

export const statusQuery = queryOptions({
  queryKey: ["status"],
  queryFn: () => body(api.GET("/status")),
  refetchInterval: ({ state }) => state.data?.model.state !== "ready" && !state.error && PROGRESS_MS,
});

export const protectionsQuery = queryOptions({
  queryKey: ["protections"],
  queryFn: () => body(api.GET("/status/sandbox")),
});

export const experimentsQuery = queryOptions({
  queryKey: ["experiments"],
  // The client widens a pair of numbers to a list.
  queryFn: () => allPages((query) => api.GET("/experiments", { params: { query } })) as Promise<Experiment[]>,
  // No event tells of a new one.
  staleTime: 0,
});

export const datasetsQuery = queryOptions({
  queryKey: ["datasets"],
  queryFn: () => allPages((query) => api.GET("/datasets", { params: { query } })),
});

export const datasetQuery = (id: string) =>
  queryOptions({ queryKey: [id, "summary"], queryFn: () => body(api.GET("/datasets/{dataset_id}", ofDataset(id))) });

export const jobsQuery = (id: string) =>
  queryOptions({
    queryKey: [id, "jobs"],
    queryFn: () => body(api.GET("/datasets/{dataset_id}/jobs", ofDataset(id))),
    refetchInterval: ({ state }) => !!state.data?.some((job) => job.kind === "ingest" && isActive(job)) && PROGRESS_MS,
  });

export const profileQuery = (id: string) =>
  queryOptions({
    queryKey: [id, "profile"],
    queryFn: () => body(api.GET("/datasets/{dataset_id}/profile", ofDataset(id))),
  });

export const rowsQuery = (id: string, stage: Stage, offset: number, limit: number) =>
  queryOptions({
    queryKey: [id, "rows", stage, offset, limit],
    queryFn: () => body(api.GET("/datasets/{dataset_id}/rows", withQuery(id, { stage, offset, limit }))),
    placeholderData: keepPreviousData,
  });

export const cleaningQuery = (id: string) =>
  queryOptions({
    queryKey: [id, "cleaning"],
    queryFn: () => body(api.GET("/datasets/{dataset_id}/cleaning", ofDataset(id))),
  });

export const comparisonQuery = (id: string) =>
  queryOptions({
    queryKey: [id, "comparison"],
    queryFn: () => body(api.GET("/datasets/{dataset_id}/comparison", ofDataset(id))),
  });

export const questionsQuery = (id: string) =>
  queryOptions({
    queryKey: [id, "questions"],
    queryFn: () => allPages((page) => api.GET("/datasets/{dataset_id}/questions", withQuery(id, page))),
  });

export const recallQuery = (id: string) =>
  queryOptions({
    queryKey: [id, "recall"],
    queryFn: () => body(api.GET("/datasets/{dataset_id}/recall", ofDataset(id))),
    // It changes with the other datasets.
    staleTime: 0,
  });

export const proposalCallsQuery = (id: string) =>
  queryOptions({
    queryKey: [id, "proposals"],
    queryFn: () =>
      allPages((page) =>
        api.GET("/datasets/{dataset_id}/model-calls", withQuery(id, { ...page, purpose: "questions" })),
      ),
  });

export const runsQuery = (id: string) =>
  queryOptions({
    queryKey: [id, "runs"],
    queryFn: () => allPages((page) => api.GET("/datasets/{dataset_id}/runs", withQuery(id, page))),
  });

export const runQuery = (id: string, run: string) =>
  queryOptions({
    queryKey: [id, "run", run],
    queryFn: () => body(api.GET("/datasets/{dataset_id}/runs/{run_id}", ofRun(id, run))),
  });

export const runCallsQuery = (id: string, run: string) =>
  queryOptions({
    queryKey: [id, "run", run, "model-calls"],
    queryFn: () => body(api.GET("/datasets/{dataset_id}/runs/{run_id}/model-calls", ofRun(id, run))),
  });

export const insightsQuery = (id: string) =>
  queryOptions({
    queryKey: [id, "insights"],
    queryFn: () => allPages((page) => api.GET("/datasets/{dataset_id}/insights", withQuery(id, page))),
  });

export const reportQuery = (id: string) =>
  queryOptions({
    queryKey: [id, "report"],
    queryFn: () => body(api.GET("/datasets/{dataset_id}/report/state", ofDataset(id))),
  });

// What follows never changes.

export const explanationQuery = (id: string, insight: string) =>
  queryOptions({
    queryKey: ["explanation", insight],
    queryFn: () => body(api.GET("/datasets/{dataset_id}/insights/{insight_id}/explanation", ofInsight(id, insight))),
  });

const asBlob = { parseAs: "blob" } as const;

export const chartQuery = (id: string, insight: string) =>
  queryOptions({
    queryKey: ["chart", insight],
    queryFn: () =>
      body(api.GET("/datasets/{dataset_id}/insights/{insight_id}/chart.png", { ...ofInsight(id, insight), ...asBlob })),
  });

export const reportPageQuery = (id: string, report: string) =>
  queryOptions({
    queryKey: ["report-page", report],
    queryFn: () =>
      body(api.GET("/datasets/{dataset_id}/report", { ...withQuery(id, { format: "html" as const }), ...asBlob })),
  });
