import { useMutation, useQuery } from "@tanstack/react-query";
import { RotateCw, Square } from "lucide-react";

import { api, body } from "@/api/client";
import { insightsQuery, isActive, ofRun, runQuery } from "@/api/queries";
import type { Metrics, RunDetail } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { InsightCard } from "@/insights/card";
import { count, duration, moment, number } from "@/lib/format";
import { AskForm } from "@/questions/ask";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card, type Figure, Figures } from "@/ui/card";
import { Disclosure } from "@/ui/disclosure";
import { Loaded, Notice } from "@/ui/states";

import { Attempts } from "./attempts";
import { RunCalls } from "./calls";
import { ScriptEditor } from "./editor";
import { useStart } from "./start";
import { RunBadge } from "./status";
import { Steps } from "./steps";

export function RunView({ run }: { run: string }) {
  const { id } = useDataset();
  const insight = useQuery(insightsQuery(id)).data?.find((each) => each.run_id === run);
  return (
    <Loaded query={useQuery(runQuery(id, run))}>
      {(found) => (
        <>
          <Progress run={found} />
          {insight && <InsightCard insight={insight} />}
          {found.metrics && <Figures figures={costs(found.metrics)} />}
          {!!found.executions.length && <Attempts attempts={found.executions} />}
          {found.status !== "queued" && <RunCalls run={run} />}
        </>
      )}
    </Loaded>
  );
}

function Progress({ run }: { run: RunDetail }) {
  const { id, status, edited, question_text, reason, steps, executions, created_at } = run;
  const lastScript = executions.at(-1)?.code;
  return (
    <Card className="divide-y">
      <div className="space-y-3 p-4">
        <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-3">
          <div className="min-w-0 flex-1 basis-64">
            <h2 className="text-base font-semibold">{question_text}</h2>
            <p className="mt-1.5 flex items-center gap-2 text-[13px] text-muted">
              <RunBadge status={status} /> {edited && <Badge>Your script</Badge>} {moment(created_at)}
            </p>
          </div>
          <CancelOrRetry run={run} />
        </div>
        {reason && status !== "cancelled" && (
          <Notice tone={status === "failed" ? "danger" : "warning"}>{reason}</Notice>
        )}
        {(status === "declined" || (status === "failed" && !edited)) && (
          <AskForm
            label="Ask it in other words"
            hint="Name the columns, and what to compute from them."
            defaultValue={question_text}
          />
        )}
      </div>
      {!!steps.length && <Steps run={run} />}
      {status === "failed" && lastScript && (
        <Disclosure summary={<span className="font-medium">Fix the script yourself</span>}>
          <div className="px-4 pb-4">
            <ScriptEditor run={id} code={lastScript} />
          </div>
        </Disclosure>
      )}
    </Card>
  );
}

/** One button, so that it keeps the focus when the run ends. */
function CancelOrRetry({ run }: { run: RunDetail }) {
  const params = ofRun(useDataset().id, run.id);
  const cancel = useMutation({ mutationFn: () => api.POST("/datasets/{dataset_id}/runs/{run_id}/cancel", params) });
  const retry = useStart(async () => [await body(api.POST("/datasets/{dataset_id}/runs/{run_id}/retry", params))]);
  const [action, icon, label] = isActive(run)
    ? [cancel, Square, "Cancel"]
    : [retry, RotateCw, run.status === "succeeded" ? "Run again" : "Retry"];
  return (
    <Button icon={icon} busy={action.isPending} onClick={() => action.mutate()}>
      {label}
    </Button>
  );
}

const costs = (metrics: Metrics): Figure[] => [
  { label: "Time", value: duration(metrics.total_ms) },
  { label: "In the model", value: duration(metrics.model_ms), note: count(metrics.model_calls, "call") },
  { label: "In the sandbox", value: duration(metrics.sandbox_ms), note: count(metrics.executions, "script") },
  {
    label: "Tokens",
    value: number(metrics.prompt_tokens + metrics.completion_tokens),
    note: `${number(metrics.prompt_tokens)} in, ${number(metrics.completion_tokens)} out`,
  },
];
