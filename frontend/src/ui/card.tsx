import clsx from "clsx";
import type { ReactNode } from "react";

export const CARD = "min-w-0 rounded-lg border bg-surface shadow-xs";

interface Props {
  title?: string;
  hint?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Card({ title, hint, actions, className, children }: Props) {
  return (
    <section className={clsx(CARD, className)}>
      {title && (
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-3">
          <div className="min-w-0 flex-1 basis-48">
            <h2 className="font-semibold">{title}</h2>
            {hint && <p className="mt-0.5 text-[13px] text-muted">{hint}</p>}
          </div>
          {actions}
        </div>
      )}
      {children}
    </section>
  );
}

export interface Figure {
  label: string;
  value: ReactNode;
  note?: ReactNode;
}

export function Figures({ figures }: { figures: Figure[] }) {
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line shadow-xs md:grid-cols-4">
      {figures.map(({ label, value, note }) => (
        <div key={label} className="bg-surface px-4 py-3">
          <dt className="text-xs font-medium text-muted">{label}</dt>
          <dd className="mt-1 text-xl font-semibold tracking-tight tabular-nums">{value}</dd>
          {note && <dd className="mt-0.5 text-xs text-muted">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

export function Terms({ terms, className }: { terms: { name: string; meaning: ReactNode }[]; className?: string }) {
  return (
    <dl className={clsx("grid gap-x-4 text-[13px] sm:grid-cols-[7rem_minmax(0,1fr)] sm:gap-y-2", className)}>
      {terms.map(({ name, meaning }, place) => (
        <div key={place} className="min-w-0 not-first:mt-2 sm:contents">
          <dt className="text-muted">{name}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
