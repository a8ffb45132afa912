import type { ReactNode } from "react";

export const Title = ({ parts }: { parts: string[] }) => <title>{[...parts, "DataMind"].join(" · ")}</title>;

export function Page({ title, hint, children }: { title: string; hint?: string; children: ReactNode }) {
  return (
    <div className="page-width space-y-5 py-6 sm:py-8">
      <Title parts={[title]} />
      <div>
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        {hint && <p className="mt-1 text-muted">{hint}</p>}
      </div>
      {children}
    </div>
  );
}
