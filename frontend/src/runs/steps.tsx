import { Check, X } from "lucide-react";

import type { RunDetail } from "@/api/schema";
import { duration } from "@/lib/format";
import { Spinner } from "@/ui/button";

import { nodeName } from "./status";

const LEADS_TO_FAILURE = ["code_corrector", "give_up"];

export function Steps({ run: { steps, status, finished_at } }: { run: RunDetail }) {
  return (
    <ol aria-label="Steps" aria-live="polite" className="px-4 py-3 text-[13px]">
      {steps.map(({ node, started_at }, place) => {
        const next = steps[place + 1];
        const end = next?.started_at ?? finished_at;
        const wentWrong = next ? LEADS_TO_FAILURE.includes(next.node) : status !== "succeeded";
        return (
          <li key={place} className="flex items-center gap-2.5 py-1">
            {!end ? (
              <Spinner className="text-accent" />
            ) : wentWrong ? (
              <X role="img" aria-label="Did not succeed" className="text-danger" />
            ) : (
              <Check role="img" aria-label="Done" className="text-accent" />
            )}
            <span>{nodeName(node)}</span>
            <code className="text-xs text-muted max-sm:hidden">{node}</code>
            {end && (
              <span className="ml-auto text-muted tabular-nums">
                {duration(Math.max(0, Date.parse(end) - Date.parse(started_at)))}
              </span>
            )}
          </li>
        );
      })}
    </ol>
  );
}
