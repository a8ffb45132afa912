import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import clsx from "clsx";
import { Code, FlaskConical, MessageCircleQuestion } from "lucide-react";
import Link from "next/link";
import { Activity, useState } from "react";

import { api } from "@/api/client";
import { explanationQuery, insightsQuery, ofInsight } from "@/api/queries";
import type { Explanation, Finding, Insight } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { RecalledNote } from "@/dataset/recalled";
import { datasetHref } from "@/lib/address";
import { AskForm } from "@/questions/ask";
import { ScriptEditor } from "@/runs/editor";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { CARD, Terms } from "@/ui/card";
import { Switch } from "@/ui/fields";
import { Hint } from "@/ui/hint";
import { Loaded, Notice } from "@/ui/states";

import { Chart } from "./chart";
import { Passages } from "./passages";
import { ResultTable } from "./table";

const VERDICT_TONES = {
  supported: "accent",
  descriptive: "neutral",
  not_supported: "neutral",
  unchecked: "warning",
} as const;

interface Parts {
  insight: Insight;
  explanation: Explanation;
}

export function InsightCard({ insight }: { insight: Insight }) {
  const explanation = useQuery(explanationQuery(useDataset().id, insight.id));
  return (
    <article className={clsx(CARD, "@container")}>
      <Loaded query={explanation}>
        {(found) => (
          <>
            <Body insight={insight} explanation={found} />
            <Footer insight={insight} explanation={found} />
          </>
        )}
      </Loaded>
    </article>
  );
}

function Body({ insight: { id, finding, stale }, explanation }: Parts) {
  const { title, verdict, passages, caveats, knowledge, tables, chart_description } = explanation;
  return (
    <div
      className={clsx("grid grid-cols-1 items-start gap-x-8 gap-y-4 p-4 @3xl:p-5", finding.chart && "@4xl:grid-cols-2")}
    >
      <div className="min-w-0 space-y-3">
        <div className="flex flex-wrap items-center gap-1.5">
          {verdict && finding.verdict && (
            <Hint content={verdict.meaning} className="flex rounded">
              <Badge tone={VERDICT_TONES[finding.verdict]}>{verdict.name}</Badge>
            </Hint>
          )}
          {finding.verdict === "supported" && finding.evidence && (
            <Badge>{`${finding.evidence.magnitude.replace(/^./, (first) => first.toUpperCase())} effect`}</Badge>
          )}
          {finding.category === "preprocessing" && <Badge>Data quality</Badge>}
          {stale && <Badge tone="warning">From before the table changed</Badge>}
        </div>
        <div>
          <h2 className="text-base font-semibold">{title}</h2>
          {title !== finding.question && <p className="mt-0.5 text-[13px] text-muted">{finding.question}</p>}
        </div>
        <Passages passages={passages} />
        {caveats.map(({ name, meaning }) => (
          <Notice key={meaning} tone="warning" title={name}>
            {meaning}
          </Notice>
        ))}
        {tables.map((table, place) => (
          <ResultTable key={place} table={table} />
        ))}
        {knowledge.map(({ name, meaning }) => (
          <p key={meaning} className="text-[13px] text-muted">
            {name}: <span className="text-ink">{meaning}</span>
          </p>
        ))}
        {finding.recalled.map((recalled, place) => (
          <RecalledNote key={place} recalled={recalled} />
        ))}
      </div>
      {finding.chart && <Chart insight={id} title={title} description={chart_description} />}
    </div>
  );
}

const PANELS = {
  method: { label: "Method", icon: FlaskConical, Panel: Method },
  script: { label: "Script", icon: Code, Panel: Script },
  followUp: { label: "Follow up", icon: MessageCircleQuestion, Panel: FollowUp },
};
type PanelName = keyof typeof PANELS;

function Footer(parts: Parts) {
  const [open, setOpen] = useState<PanelName>();
  // A panel that has been opened is hidden and not removed, so that what was typed stays.
  const [opened, setOpened] = useState<Partial<typeof PANELS>>({});
  const toggle = (name: PanelName) => {
    setOpen(name === open ? undefined : name);
    setOpened({ ...opened, [name]: PANELS[name] });
  };
  const { stale, latest, in_report } = parts.insight;
  const isReplaced = !latest && in_report;
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-0.5 gap-y-1 border-t px-2 py-1.5">
        {(Object.keys(PANELS) as PanelName[]).map((name) => (
          <Button
            key={name}
            look="quiet"
            icon={PANELS[name].icon}
            aria-expanded={name === open}
            onClick={() => toggle(name)}
          >
            {PANELS[name].label}
          </Button>
        ))}
        {!stale && !isReplaced && <InReport insight={parts.insight} />}
        {!stale && isReplaced && <Badge className="mx-3 @md:ml-auto">Another run of it counts instead</Badge>}
      </div>
      {Object.entries(opened).map(([name, { Panel }]) => (
        <Activity key={name} mode={name === open ? "visible" : "hidden"}>
          <div className="border-t p-4">
            <Panel {...parts} />
          </div>
        </Activity>
      ))}
    </>
  );
}

function Method({ insight, explanation }: Parts) {
  const run = (
    <Link className="link" href={datasetHref("runs", useDataset().id, { run: insight.run_id })}>
      Its steps, attempts and prompts
    </Link>
  );
  return <Terms terms={[...explanation.method, { name: "Run", meaning: run }]} />;
}

function Script({ insight }: Parts) {
  return <ScriptEditor run={insight.run_id} code={insight.finding.code ?? ""} />;
}

function FollowUp({ insight: { finding } }: Parts) {
  return <AskForm label="Your follow-up" hint={followUpHint(finding)} defaultValue={finding.question} />;
}

const followUpHint = ({ columns }: Finding) =>
  "Each question stands alone, so change this one or name the columns again." +
  (columns.length ? ` This finding used ${columns.join(", ")}.` : "");

function InReport({ insight }: { insight: Insight }) {
  const { id } = useDataset();
  const cache = useQueryClient();
  const change = useMutation({
    scope: { id: insight.id },
    mutationFn: (in_report: boolean) =>
      api.PATCH("/datasets/{dataset_id}/insights/{insight_id}", { ...ofInsight(id, insight.id), body: { in_report } }),
    onSettled: () => cache.invalidateQueries(insightsQuery(id)),
  });
  return (
    <Switch
      className="px-3 py-1.5 text-[13px] text-muted @md:ml-auto"
      checked={change.isPending ? change.variables : insight.in_report}
      onCheckedChange={(isOn) => change.mutate(isOn)}
    >
      In the report
    </Switch>
  );
}
