import type { Insight } from "@/api/schema";

const VERDICTS = ["supported", "descriptive", "unchecked", "not_supported"];

const rank = ({ finding }: Insight) =>
  2 * VERDICTS.indexOf(finding.verdict ?? "unchecked") + Number(finding.category !== "eda");
const strength = ({ finding }: Insight) => finding.evidence?.strength ?? 0;

export const strongestFirst = (insights: Insight[]) =>
  insights.toSorted((a, b) => rank(a) - rank(b) || strength(b) - strength(a));
