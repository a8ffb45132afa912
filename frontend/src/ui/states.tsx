// What a view shows in place of its data.
import type { UseQueryResult } from "@tanstack/react-query";
import clsx from "clsx";
import { CircleAlert, Info, type LucideIcon, SearchX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import type { ApiError } from "@/api/client";

import { type Tone, TONES } from "./badge";
import { Button } from "./button";

const ICONS = { neutral: Info, accent: Info, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: string;
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Notice({ tone = "neutral", title, action, className, children }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : undefined}
      className={clsx("flex flex-wrap items-center gap-2 rounded-md px-3 py-2 text-[13px]", TONES[tone], className)}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2">
        <Icon className="mt-0.5" />
        <div className="min-w-0 text-ink">
          {title && <b className="font-semibold">{title}. </b>}
          {children}
        </div>
      </div>
      {action && <div className="text-ink">{action}</div>}
    </div>
  );
}

export function Failure({
  error,
  onRetry,
  className,
}: {
  error: Error | null;
  onRetry?: () => void;
  className?: string;
}) {
  const retry = onRetry && <Button onClick={onRetry}>Try again</Button>;
  return (
    error && (
      <Notice tone="danger" action={retry} className={className}>
        {error.message}
      </Notice>
    )
  );
}

export function Empty(props: { icon: LucideIcon; title: string; action?: ReactNode; children?: ReactNode }) {
  const { icon: Icon, title, action, children } = props;
  return (
    <div className="flex flex-col items-center px-4 py-14 text-center">
      <div className="rounded-lg border bg-wash p-2.5 text-muted">
        <Icon className="size-5" />
      </div>
      <p className="mt-4 font-semibold">{title}</p>
      {children && <div className="mt-1 w-full max-w-md text-muted">{children}</div>}
      {action && <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function Loading({ label = "Loading" }: { label?: string }) {
  return (
    <div role="status" aria-busy className="space-y-3 p-4 motion-safe:animate-pulse">
      <span className="sr-only">{label}</span>
      {["w-2/5", "w-full", "w-4/5"].map((width) => (
        <div key={width} className={clsx("h-4 rounded bg-line", width)} />
      ))}
    </div>
  );
}

/** Data that has been read stays on screen through an outage, but not once it has been deleted. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  const isGone = (query.error as ApiError | null)?.status === 404;
  if (query.data !== undefined && !isGone) return children(query.data);
  if (!query.error) return <Loading />;
  return <Failure error={query.error} onRetry={isGone ? undefined : () => void query.refetch()} className="m-4" />;
}

export const NoMatch = ({ noun }: { noun: string }) => <Empty icon={SearchX} title={`No ${noun} matches`} />;
