import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";

import { answeringQuery, JUST_STARTED, type Unfinished } from "@/api/chat";
import { statusQuery } from "@/api/queries";
import type { Transcript } from "@/api/schema";
import { Working } from "@/ui/progress";
import { Failure } from "@/ui/states";

import { Answer, Draft } from "./answer";
import { ApprovalPrompt } from "./approval";
import { StepCard } from "./step";

const NEAR_THE_END_PX = 40;

export function Thread({ transcript }: { transcript: Transcript }) {
  const { id, turns, answering } = transcript;
  const live = useQuery(answeringQuery(transcript));
  // One list, so that a card which was opened stays open when its turn ends.
  const exchanges = [
    ...turns.map((turn) => ({ message: turn.message, state: { ...JUST_STARTED, turn } })),
    ...(answering ? [{ message: answering, state: live.data ?? JUST_STARTED }] : []),
  ];
  return (
    <div
      {...useFollowing(exchanges.length)}
      role="log"
      aria-label="Messages"
      tabIndex={0}
      className="relative h-full overflow-y-auto -outline-offset-2!"
    >
      <div className="mx-auto max-w-3xl space-y-8 px-4 py-6">
        {exchanges.map((exchange, place) => (
          <Exchange key={place} conversation={id} {...exchange} />
        ))}
        <Failure error={live.error} onRetry={() => void live.refetch()} />
      </div>
    </div>
  );
}

function Exchange({ conversation, message, state }: { conversation: string; message: string; state: Unfinished }) {
  const { turn, draft } = state;
  // No event follows a decision until the call ends, which can take minutes.
  const [decided, setDecided] = useState<string>();
  const approval = turn || state.approval?.id === decided ? undefined : state.approval;
  const steps = turn?.steps ?? state.steps;
  const activity = useQuery(statusQuery).data?.model.activity;
  const isBetweenCalls = !turn && !draft.trim() && steps.at(-1)?.status !== "running";
  return (
    <article className="space-y-3">
      <p className="ml-auto w-fit max-w-[85%] rounded-xl rounded-br-sm bg-solid px-3.5 py-2 whitespace-pre-wrap text-white">
        <span className="sr-only">You: </span>
        {message}
      </p>
      <div className="space-y-1.5 empty:hidden">
        {steps.map((step, place) => (
          <StepCard key={place} step={step} isWaiting={!!approval && step.status === "running"} />
        ))}
      </div>
      {approval && (
        <ApprovalPrompt
          key={approval.id}
          conversation={conversation}
          approval={approval}
          steps={steps}
          onDecided={() => setDecided(approval.id)}
        />
      )}
      {turn ? <Answer turn={turn} /> : draft.trim() && <Draft text={draft} />}
      {isBetweenCalls && (
        <div className="text-muted">
          <Working activity={activity ?? { text: "Working on it", done: null, total: null }} />
        </div>
      )}
    </article>
  );
}

/** Keeps the end in view as it grows, until the reader scrolls up or opens something. A new message goes back there. */
function useFollowing(messages: number) {
  const ref = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);

  useEffect(() => {
    const box = ref.current;
    if (!box?.firstElementChild) return;
    follows.current = true;
    const observer = new ResizeObserver(() => follows.current && box.scrollTo({ top: box.scrollHeight }));
    observer.observe(box);
    observer.observe(box.firstElementChild);
    return () => observer.disconnect();
  }, [messages]);

  return {
    ref,
    onClick({ target }: { target: EventTarget }) {
      if ((target as Element).closest("[aria-expanded]")) follows.current = false;
    },
    onScroll({ currentTarget: { scrollHeight, scrollTop, clientHeight } }: { currentTarget: Element }) {
      if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX) follows.current = true;
      else if (scrollTop < lastTop.current) follows.current = false;
      lastTop.current = scrollTop;
    },
  };
}
