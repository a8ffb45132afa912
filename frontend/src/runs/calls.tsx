import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { runCallsQuery } from "@/api/queries";
import type { ModelCall } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { duration, number } from "@/lib/format";
import { Badge } from "@/ui/badge";
import { Card } from "@/ui/card";
import { Text } from "@/ui/code";
import { Disclosure } from "@/ui/disclosure";
import { Loaded } from "@/ui/states";

const PURPOSES: Record<string, string> = {
  questions: "Propose questions",
  synonyms: "Link words to columns",
  operation: "Choose the method",
  column: "Choose a column",
  code: "Write the script",
  correction: "Correct the script",
  insight: "Word the finding",
  chart_title: "Title the chart",
};

export function RunCalls({ run }: { run: string }) {
  return <ModelCalls calls={useQuery(runCallsQuery(useDataset().id, run))} />;
}

export function ModelCalls({ calls }: { calls: UseQueryResult<ModelCall[]> }) {
  return (
    <Card title="Sent to the model">
      <Loaded query={calls}>
        {(all) => (
          <div className="divide-y">
            {!all.length && <p className="px-4 py-3 text-[13px] text-muted">Nothing.</p>}
            {all.map((call) => (
              <Call key={call.id} call={call} />
            ))}
          </div>
        )}
      </Loaded>
    </Card>
  );
}

function Call({ call }: { call: ModelCall }) {
  const summary = (
    <>
      <span className="font-medium">{PURPOSES[call.purpose] ?? call.purpose}</span>
      {call.replayed && <Badge>From the cache, not sent</Badge>}
      {call.error && <Badge tone="danger">Failed</Badge>}
      <span className="ml-auto text-muted tabular-nums">
        {number(call.prompt_tokens)} tokens in, {number(call.completion_tokens)} out · {duration(call.duration_ms)}
      </span>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <div className="space-y-3 px-4 pb-4">
        <Text label={`Prompt for ${call.model}`} text={call.prompt} wraps />
        {call.reply && <Text label="Reply" text={call.reply} wraps />}
        {call.error && <Text label="Error" text={call.error} wraps isError />}
      </div>
    </Disclosure>
  );
}
