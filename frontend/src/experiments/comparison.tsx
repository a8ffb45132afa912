import clsx from "clsx";

import type { ComparisonDigest, MetricDigest } from "@/api/schema";
import { number, signed } from "@/lib/format";
import { Badge } from "@/ui/badge";
import { Card } from "@/ui/card";
import { Scroller } from "@/ui/scroller";

import { Differences } from "./differences";

export function Comparison({ comparison, primary }: { comparison: ComparisonDigest; primary: string }) {
  const { reference, other, conclusion, metrics } = comparison;
  const measured = metrics.filter((metric) => metric.reference !== null || metric.other !== null);
  const groups = [...new Set(measured.map((metric) => metric.group))];
  return (
    <Card title={`${other} against ${reference}`} hint={conclusion}>
      <Scroller label={`${other} against ${reference}`}>
        <table className="data-table">
          <thead>
            <tr>
              <th className="min-w-44">Metric</th>
              <th className="number">Difference</th>
              <th className="number">95% interval</th>
              <th className="text-center">Paired differences</th>
              <th>Reading</th>
              <th className="number first-letter:uppercase">{reference}</th>
              <th className="number first-letter:uppercase">{other}</th>
            </tr>
          </thead>
          {groups.map((group) => (
            <tbody key={group}>
              <tr>
                <th scope="rowgroup" colSpan={7} className="bg-page py-1.5 text-xs text-muted">
                  {group}
                </th>
              </tr>
              {measured
                .filter((metric) => metric.group === group)
                .map((metric) => (
                  <Row key={metric.name} metric={metric} isPrimary={metric.name === primary} />
                ))}
            </tbody>
          ))}
        </table>
      </Scroller>
      <p className="border-t px-4 py-2.5 text-xs text-muted">
        A difference is {other} minus {reference}. Each small dot is one table, the large one is their mean, the bar is
        its bootstrap interval, and the upright line is no difference. Each row has its own scale.
      </p>
    </Card>
  );
}

function Row({ metric, isPrimary }: { metric: MetricDigest; isPrimary: boolean }) {
  const { label, is_percent, model_labelled, difference, interval, reading } = metric;
  const level = (value: number | null) => (value === null ? "–" : number(value) + (is_percent ? "%" : ""));
  return (
    <tr className={clsx(isPrimary && "bg-tint/60")}>
      <th scope="row" className={clsx(!isPrimary && "font-normal")}>
        {label} {isPrimary && <Badge tone="accent">Decides</Badge>} {model_labelled && <Badge>Model-labelled</Badge>}
      </th>
      <td className="number font-medium">
        {difference === null ? "–" : signed(difference) + (is_percent ? " pts" : "")}
      </td>
      <td className="number text-muted">{interval?.map(signed).join(" to ") ?? "–"}</td>
      <td className="py-0">
        <Differences metric={metric} />
      </td>
      <td className="whitespace-nowrap first-letter:uppercase">{reading}</td>
      <td className="number text-muted">{level(metric.reference)}</td>
      <td className="number text-muted">{level(metric.other)}</td>
    </tr>
  );
}
