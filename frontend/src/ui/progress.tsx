import { Progress as Primitive } from "radix-ui";

import type { Activity } from "@/api/schema";
import { bytes } from "@/lib/format";

import { Spinner } from "./button";

export function Progress({ label, share }: { label: string; share: number }) {
  const value = Math.min(100, Math.round(100 * share));
  return (
    <Primitive.Root aria-label={label} value={value} className="h-1.5 overflow-hidden rounded-full bg-line">
      <Primitive.Indicator className="h-full rounded-full bg-solid transition-[width]" style={{ width: `${value}%` }} />
    </Primitive.Root>
  );
}

/** Slow work, with a bar if it is a download of a known size. */
export function Working({ activity: { text, done, total } }: { activity: Activity }) {
  return (
    <div className="min-w-0 space-y-2">
      <p className="flex gap-2">
        <Spinner className="mt-0.5 text-accent" />
        <span role="status" className="min-w-0 flex-1">
          {text}
        </span>
        {!!done && (
          <span className="whitespace-nowrap text-muted tabular-nums">
            {bytes(done)}
            {!!total && ` of ${bytes(total)}`}
          </span>
        )}
      </p>
      {!!total && <Progress label={text} share={(done ?? 0) / total} />}
    </div>
  );
}
