import type { Recalled } from "@/api/schema";
import { Badge } from "@/ui/badge";

const USES = { question: "Asked before of", code: "Method from", wording: "Worded after" };

export const Similarity = ({ value }: { value: number }) => (
  <Badge title="How alike the two tables’ columns are; 1 if they are the same">similarity {value.toFixed(2)}</Badge>
);

export const RecalledNote = ({ recalled: { used_for, dataset, question, similarity } }: { recalled: Recalled }) => (
  <p className="text-[13px] text-muted">
    {USES[used_for]} <span className="text-ink">{dataset}</span>: “{question}” <Similarity value={similarity} />
  </p>
);
