import { Equal } from "lucide-react";

import type { ColumnComparison, ColumnState, Comparison, TableState } from "@/api/schema";
import { usePaging } from "@/lib/address";
import { number, precise } from "@/lib/format";
import { Card, type Figure } from "@/ui/card";
import { Pager } from "@/ui/paging";
import { Scroller } from "@/ui/scroller";
import { Empty } from "@/ui/states";

const PER_PAGE = 10;
const TOTALS: Record<keyof TableState, string> = {
  rows: "Rows",
  columns: "Columns",
  missing: "Missing cells",
  duplicate_rows: "Duplicate rows",
};
const MEASURES: Record<keyof ColumnState, string> = {
  type: "Type",
  missing: "Missing",
  distinct: "Distinct",
  mean: "Mean",
  min: "Lowest",
  max: "Highest",
};

export const totals = ({ before, after }: Comparison): Figure[] =>
  (Object.keys(TOTALS) as (keyof TableState)[]).map((name) => ({
    label: TOTALS[name],
    value: number(after[name]),
    note: before[name] === after[name] ? "Unchanged" : `${number(before[name])} before cleaning`,
  }));

const shown = (value: ColumnState[keyof ColumnState], format: typeof number) =>
  typeof value === "number" ? format(value) : (value ?? "–");

/** The measures that moved, with more digits where the usual ones would hide it. */
function changesOf({ before, after }: ColumnComparison): string[][] {
  if (!after) return [["Column", "kept", "dropped"]];
  return (Object.keys(MEASURES) as (keyof ColumnState)[]).flatMap((name) => {
    const format = [number, precise].find((each) => shown(before[name], each) !== shown(after[name], each));
    return format ? [[MEASURES[name], shown(before[name], format), shown(after[name], format)]] : [];
  });
}

export function ChangedColumns({ columns }: { columns: ColumnComparison[] }) {
  const changed = columns
    .map((column) => ({ name: column.name, changes: changesOf(column) }))
    .filter((each) => each.changes.length);
  const paging = usePaging(changed.length, PER_PAGE);
  return (
    <Card title="Before and after" hint="The columns whose figures the steps moved.">
      {changed.length ? (
        <Scroller label="Before and after">
          <table className="data-table">
            <thead>
              <tr>
                <th>Column</th>
                <th>Figure</th>
                <th className="number">Before</th>
                <th className="number">After</th>
              </tr>
            </thead>
            {changed.slice(paging.start, paging.end).map(({ name, changes }, place, page) => (
              <tbody key={name} className="**:[td,th]:py-1.5">
                {changes.map(([measure, before, after], line) => (
                  <tr key={measure} className="not-last:*:[td]:border-b-0">
                    {!line && (
                      <th
                        scope="rowgroup"
                        rowSpan={changes.length}
                        className={place === page.length - 1 ? "border-b-0 align-top" : "align-top"}
                      >
                        {name}
                      </th>
                    )}
                    <td className="pl-3! text-muted">{measure}</td>
                    <td className="number text-muted">{before}</td>
                    <td className="number font-medium">{after}</td>
                  </tr>
                ))}
              </tbody>
            ))}
          </table>
        </Scroller>
      ) : (
        <Empty icon={Equal} title="No figure has changed" />
      )}
      <Pager paging={paging} noun="Columns" className="border-t px-2 py-1.5" />
    </Card>
  );
}
