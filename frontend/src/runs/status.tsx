import { Ban, CircleCheck, CircleDashed, CircleSlash, CircleX } from "lucide-react";

import type { Run } from "@/api/schema";
import { Badge } from "@/ui/badge";
import { Spinner } from "@/ui/button";

export const STATUSES = {
  queued: { label: "Queued", tone: "neutral", Icon: CircleDashed, colour: "text-muted" },
  running: { label: "Running", tone: "accent", Icon: Spinner, colour: "text-accent" },
  succeeded: { label: "Answered", tone: "neutral", Icon: CircleCheck, colour: "text-accent" },
  failed: { label: "Failed", tone: "danger", Icon: CircleX, colour: "text-danger" },
  declined: { label: "Declined", tone: "warning", Icon: CircleSlash, colour: "text-warning" },
  cancelled: { label: "Cancelled", tone: "neutral", Icon: Ban, colour: "text-muted" },
} as const;

const NODES: Record<string, string> = {
  code_generator: "Write the script",
  sandbox_execute: "Run it in the sandbox",
  result_analyzer: "Check the result",
  code_corrector: "Correct the script",
  insight_writer: "Word the finding",
  visualization_builder: "Finish the chart",
  give_up: "Give up",
};

export const nodeName = (node: string) => NODES[node] ?? node;

export function RunBadge({ status }: { status: Run["status"] }) {
  const { label, tone, Icon } = STATUSES[status];
  return (
    <Badge tone={tone}>
      <Icon /> {label}
    </Badge>
  );
}
