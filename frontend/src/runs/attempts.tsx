import type { Attempt } from "@/api/schema";
import { duration } from "@/lib/format";
import { Badge } from "@/ui/badge";
import { Card } from "@/ui/card";
import { Diff, Script, Text } from "@/ui/code";
import { Disclosure } from "@/ui/disclosure";
import { Notice } from "@/ui/states";

export const Attempts = ({ attempts }: { attempts: Attempt[] }) => (
  <Card title="Attempts">
    <div className="divide-y">
      {attempts.map((attempt, place) => (
        <Disclosure key={attempt.attempt} summary={<Summary attempt={attempt} />} defaultOpen>
          <Details attempt={attempt} previous={attempts[place - 1]} />
        </Disclosure>
      ))}
    </div>
  </Card>
);

const Summary = ({ attempt: { attempt, strategy, exit_code, rejection, duration_ms } }: { attempt: Attempt }) => (
  <>
    <span className="font-medium">Attempt {attempt}</span>
    <span className="text-muted">{strategy === "plan" ? "From a checked plan" : "Free-form code"}</span>
    {!!exit_code && <Badge tone="danger">Failed</Badge>}
    {rejection && <Badge tone="warning">Rejected</Badge>}
    {duration_ms !== null && <span className="ml-auto text-muted tabular-nums">{duration(duration_ms)}</span>}
  </>
);

function Details({ attempt, previous }: { attempt: Attempt; previous?: Attempt }) {
  const { code, stdout, stderr, exit_code, rejection } = attempt;
  return (
    <div className="space-y-3 px-4 pb-4">
      {previous && previous.code !== code && (
        <Diff label={`Changes since attempt ${previous.attempt}`} before={previous.code} after={code} />
      )}
      <Script code={code} />
      {stdout.trim() && <Text label="Output" text={stdout} />}
      {stderr.trim() && <Text label={exit_code ? "Traceback" : "Warnings"} text={stderr} isError={!!exit_code} />}
      {rejection && <Notice tone="warning">{rejection}</Notice>}
    </div>
  );
}
