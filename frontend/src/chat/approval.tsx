import { useMutation } from "@tanstack/react-query";
import { ShieldQuestion } from "lucide-react";

import { showsOwnError } from "@/api/cache";
import { api } from "@/api/client";
import type { ApprovalEvent, ToolStep } from "@/api/schema";
import { Button } from "@/ui/button";
import { Scroller } from "@/ui/scroller";
import { Failure } from "@/ui/states";
import { sentenceOf } from "@/workspace/graph";

import type { ToolResult } from "./outcome";
import { Arguments } from "./step";
import { describeTool } from "./tools";

interface Props {
  conversation: string;
  approval: ApprovalEvent;
  /** The last of them is the call that waits. */
  steps: ToolStep[];
  onDecided: () => void;
}

export function ApprovalPrompt({ conversation, approval, steps, onDecided }: Props) {
  const tool = steps.at(-1)?.tool ?? "";
  // Nobody can judge a deletion by its id. The reason quotes a memory, and a triple was found by an earlier call.
  const triple = steps
    .flatMap(({ result }) => (result as ToolResult | null)?.triples ?? [])
    .find(({ id }) => id && id === approval.arguments.id);
  const decide = useMutation({
    ...showsOwnError,
    mutationFn: (approved: boolean) =>
      api.POST("/conversations/{conversation_id}/approvals/{approval_id}", {
        params: { path: { conversation_id: conversation, approval_id: approval.id } },
        body: { approved },
      }),
  });
  return (
    <section aria-label="Approval" className="space-y-3 rounded-lg border border-warning/40 bg-warning-tint p-4">
      <div className="flex gap-2">
        <ShieldQuestion className="mt-0.5 text-warning" />
        <div className="min-w-0">
          <h2 className="font-semibold">{describeTool(tool).title}?</h2>
          <p className="mt-0.5 text-[13px]">{approval.reason} Nothing happens until you allow it.</p>
        </div>
      </div>
      <Scroller label="What would be done" className="max-h-72 space-y-2 rounded-md border bg-surface px-3 py-2.5">
        {triple && <p className="font-medium">“{sentenceOf(triple)}”</p>}
        <Arguments given={approval.arguments} />
      </Scroller>
      <Failure error={decide.error} />
      <div className="flex justify-end gap-2">
        {[false, true].map((approved) => (
          <Button
            key={String(approved)}
            look={approved ? "primary" : "plain"}
            busy={decide.isPending && decide.variables === approved}
            onClick={() => decide.mutate(approved, { onSuccess: onDecided })}
          >
            {approved ? "Allow" : "Deny"}
          </Button>
        ))}
      </div>
    </section>
  );
}
