// Which of a dataset's findings count, and in what order.
import { useQuery } from "@tanstack/react-query";

import { insightsQuery, reportQuery } from "@/api/queries";
import type { Insight } from "@/api/schema";

const VERDICTS = ["supported", "descriptive", "unchecked", "not_supported"];

const rank = ({ finding }: Insight) =>
  2 * VERDICTS.indexOf(finding.verdict ?? "unchecked") + Number(finding.category !== "eda");
const strength = ({ finding }: Insight) => finding.evidence?.strength ?? 0;

export const strongestFirst = (insights: Insight[]) =>
  insights.toSorted((a, b) => rank(a) - rank(b) || strength(b) - strength(a));

/** Each question's latest finding, also if it is left out of the report or stale. The others are earlier versions. */
export function useLatest(id: string): Set<Insight> {
  const insights = useQuery(insightsQuery(id)).data ?? [];
  const reported = new Set(useQuery(reportQuery(id)).data?.run_ids);
  const preference = (insight: Insight) => Number(!insight.stale) + Number(reported.has(insight.run_id));
  const worstFirst = insights.toSorted((a, b) => preference(a) - preference(b));
  return new Set(new Map(worstFirst.map((insight) => [insight.finding.question, insight])).values());
}
