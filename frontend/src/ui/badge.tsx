import clsx from "clsx";
import type { ComponentProps } from "react";

export const TONES = {
  neutral: "bg-wash text-muted",
  accent: "bg-tint text-accent",
  warning: "bg-warning-tint text-warning",
  danger: "bg-danger-tint text-danger",
};
export type Tone = keyof typeof TONES;

export function Badge({ tone = "neutral", className, ...rest }: ComponentProps<"span"> & { tone?: Tone }) {
  const shape = "inline-flex items-center gap-1 rounded px-1.5 py-0.5 text-xs font-medium whitespace-nowrap *:size-3";
  return <span className={clsx(shape, TONES[tone], className)} {...rest} />;
}

export const ColumnName = ({ name }: { name: string }) => (
  <code className="max-w-full truncate rounded bg-wash px-1.5 py-0.5 text-xs text-muted" title={name}>
    {name}
  </code>
);
