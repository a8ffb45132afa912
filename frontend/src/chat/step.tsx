import clsx from "clsx";
import { Check } from "lucide-react";

import type { ToolStep } from "@/api/schema";
import { Badge } from "@/ui/badge";
import { Spinner } from "@/ui/button";
import { CARD, Terms } from "@/ui/card";
import { Disclosure } from "@/ui/disclosure";
import { Notice } from "@/ui/states";

import { Findings } from "./findings";
import { Outcome, type ToolResult } from "./outcome";
import { describeTool } from "./tools";

const STATES = {
  running: { tone: "accent", label: "Running" },
  waiting: { tone: "warning", label: "Waits for you" },
  done: { tone: "neutral", label: "Done" },
  empty: { tone: "neutral", label: "Found nothing" },
  failed: { tone: "danger", label: "Failed" },
  refused: { tone: "warning", label: "Refused" },
  cancelled: { tone: "neutral", label: "Stopped" },
} as const;

export function StepCard({ step, isWaiting }: { step: ToolStep; isWaiting: boolean }) {
  const { title, icon: Icon } = describeTool(step.tool);
  const state = isWaiting ? "waiting" : step.status;
  const result: ToolResult = step.result ?? {};
  const summary = (
    <>
      <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2">
        <Icon className="text-muted max-sm:hidden" />
        <span className="font-medium">{title}</span> <code className="text-xs text-muted">{step.tool}</code>
      </span>
      <Badge tone={STATES[state].tone}>
        {state === "running" && <Spinner />}
        {state === "done" && <Check />}
        {STATES[state].label}
      </Badge>
    </>
  );
  return (
    <div role="group" aria-label={title} className={clsx(CARD, "overflow-hidden")}>
      <Disclosure summary={summary}>
        <div className="space-y-3 border-t p-4">
          <Arguments given={step.arguments} />
          {step.problem && <Notice tone={STATES[step.status].tone}>{step.problem}</Notice>}
          <Outcome result={result} step={step} />
        </div>
      </Disclosure>
      <Findings result={result} />
    </div>
  );
}

export function Arguments({ given }: { given: Record<string, unknown> }) {
  const terms = Object.entries(given).map(([name, value]) => ({
    name,
    meaning: (
      <code className="text-[12.5px] whitespace-pre-wrap">
        {typeof value === "string" ? value : JSON.stringify(value, null, 2)}
      </code>
    ),
  }));
  return terms.length ? <Terms terms={terms} /> : <p className="text-[13px] text-muted">It was given no arguments.</p>;
}
