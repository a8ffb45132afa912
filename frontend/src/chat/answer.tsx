import { CircleSlash, SearchX, ShieldCheck } from "lucide-react";
import { Popover } from "radix-ui";

import type { Citation, Turn } from "@/api/schema";
import { duration } from "@/lib/format";
import { Badge } from "@/ui/badge";
import { Spinner } from "@/ui/button";
import { Notice } from "@/ui/states";

// As in assistant/citing.py. Splitting by it puts the marks at the odd places.
const MARK = /(\[\d{1,3}(?:, ?\d{1,3})*\])/;
const WORDINGS = { model: "Worded by the model, checked against the evidence", evidence: "In the tools’ own words" };

export const Draft = ({ text }: { text: string }) => (
  <div aria-live="off" className="rounded-lg border border-dashed border-edge px-3.5 py-3">
    <Badge tone="warning">
      <Spinner /> Draft, not checked yet
    </Badge>
    <p className="mt-2 leading-6 whitespace-pre-wrap text-muted">{text.trim()}</p>
  </div>
);

export function Answer({ turn }: { turn: Turn }) {
  const { status, answer, wording, citations, duration_ms } = turn;
  switch (status) {
    case "failed":
      return (
        <Notice tone="danger" title="This failed">
          {answer}
        </Notice>
      );
    case "cancelled":
      return (
        <p className="flex items-center gap-2 text-[13px] text-muted">
          <CircleSlash /> {answer}
        </p>
      );
    case "unanswered":
      return (
        <div className="rounded-lg border bg-wash px-3.5 py-3">
          <p className="mb-1 flex items-center gap-1.5 text-[13px] font-semibold">
            <SearchX className="text-muted" /> No answer
          </p>
          <Cited turn={turn} />
        </div>
      );
    case "answered":
      return (
        <div className="px-0.5">
          <Cited turn={turn} />
          {!!citations.length && (
            <p className="mt-2 flex gap-1.5 text-xs text-muted">
              <ShieldCheck /> {WORDINGS[wording]} · {duration(duration_ms)}
            </p>
          )}
        </div>
      );
  }
}

const Cited = ({ turn: { answer, citations } }: { turn: Turn }) => (
  <p className="leading-6 whitespace-pre-wrap">
    {answer.split(MARK).map((piece, place) => {
      const numbers = place % 2 ? piece.slice(1, -1).split(",").map(Number) : [];
      const cited = citations.filter(({ number }) => numbers.includes(number));
      return cited.length ? cited.map((each) => <Mark key={`${place} ${each.number}`} citation={each} />) : piece;
    })}
  </p>
);

const Mark = ({ citation: { number, source, text } }: { citation: Citation }) => (
  <Popover.Root>
    <Popover.Trigger
      aria-label={`Source ${number}: ${source}`}
      className="mr-0.5 h-5 min-w-5 rounded bg-tint px-1 align-[1px] text-xs font-semibold text-accent tabular-nums hover:bg-solid hover:text-white aria-expanded:bg-solid aria-expanded:text-white"
    >
      {number}
    </Popover.Trigger>
    <Popover.Portal>
      <Popover.Content
        aria-label={`Source ${number}`}
        tabIndex={0}
        sideOffset={6}
        collisionPadding={8}
        className="z-50 max-h-[min(24rem,var(--radix-popover-content-available-height))] max-w-[min(28rem,calc(100vw-1rem))] overflow-y-auto rounded-lg border bg-surface px-3.5 py-3 text-[13px] shadow-lg outline-none!"
      >
        <p className="text-xs font-medium text-accent">{source}</p>
        <p className="mt-1 leading-5 whitespace-pre-wrap">{text}</p>
      </Popover.Content>
    </Popover.Portal>
  </Popover.Root>
);
