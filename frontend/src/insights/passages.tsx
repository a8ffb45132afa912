import type { Passage, Source } from "@/api/schema";
import { precise } from "@/lib/format";
import { Hint } from "@/ui/hint";

const ORIGINS = { fact: "Computed by the script", cell: "In the result table", evidence: "From the statistical test" };

/** A finding's text. Each number opens the computed values that it was rounded from. */
export const Passages = ({ passages }: { passages: Passage[] }) => (
  <p className="leading-6 whitespace-pre-line">
    {passages.map(({ text, sources }, place) =>
      sources.length ? (
        <Hint
          key={place}
          content={<Sources sources={sources} />}
          className="cursor-help! rounded-xs underline decoration-accent decoration-dotted underline-offset-4 select-text hover:bg-tint"
        >
          {text}
        </Hint>
      ) : (
        text
      ),
    )}
  </p>
);

const Sources = ({ sources }: { sources: Source[] }) => (
  <>
    <p className="mb-1 text-xs text-muted">{sources[0] && ORIGINS[sources[0].kind]}</p>
    {sources.map(({ name, value }, place) => (
      <p key={place} className="flex justify-between gap-4">
        <code className="min-w-0 text-xs leading-5">{name}</code>
        <span className="font-medium tabular-nums">{precise(value)}</span>
      </p>
    ))}
  </>
);
