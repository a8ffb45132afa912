import clsx from "clsx";
import { Grid3x3 } from "lucide-react";

import type { Association, Profile } from "@/api/schema";
import { count } from "@/lib/format";
import { Card } from "@/ui/card";
import { Scroller } from "@/ui/scroller";
import { Empty } from "@/ui/states";

const MAX_COLUMNS = 16;
const STRONGEST = 10;
const WORTH_LISTING = 0.1;
const MEASURES: Record<Association["measure"], string> = {
  pearson: "Pearson’s r",
  correlation_ratio: "Correlation ratio",
  cramers_v: "Cramér’s V",
};

const twoDecimals = (value: number) =>
  value
    .toFixed(2)
    .replace(/^-(?=0\.00)/, "")
    .replace("-", "−");
const basis = ({ measure, rows }: Association) => `${MEASURES[measure]}, ${count(rows, "row")}`;
const shade = (value: number) =>
  `color-mix(in srgb, var(${value < 0 ? "--opposite" : "--solid"}) ${Math.round(65 * Math.abs(value))}%, var(--page))`;

export function Associations({ profile }: { profile: Profile }) {
  const pairs = profile.correlation_summary.toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value));
  if (!pairs.length) {
    return (
      <Card>
        <Empty icon={Grid3x3} title="No associations to show">
          It takes two columns of numbers or categories, and enough rows.
        </Empty>
      </Card>
    );
  }
  const paired = [...new Set(pairs.flatMap(({ first, second }) => [first, second]))];
  const chosen = new Set(paired.slice(0, MAX_COLUMNS));
  const names = profile.schema_summary.map((column) => column.name).filter((name) => chosen.has(name));
  const strongest = pairs.filter((pair) => Math.abs(pair.value) >= WORTH_LISTING).slice(0, STRONGEST);
  const scope = paired.length > MAX_COLUMNS ? `The ${MAX_COLUMNS} columns with the strongest pairs. ` : "";
  return (
    <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_20rem]">
      <Card
        title="Heat map"
        hint={`${scope}0 is no association and 1 a perfect one. Below 0, one column of numbers falls as the other rises.`}
      >
        <HeatMap names={names} pairs={pairs.filter(({ first, second }) => chosen.has(first) && chosen.has(second))} />
      </Card>
      <Card title="Strongest pairs">
        {!strongest.length && (
          <p className="p-4 text-[13px] text-muted">No pair reaches {twoDecimals(WORTH_LISTING)}.</p>
        )}
        <ol className="divide-y text-[13px]">
          {strongest.map((pair, place) => (
            <li key={place} className="flex items-center justify-between gap-3 px-4 py-2">
              <div className="min-w-0">
                {pair.first} <span className="text-muted">and</span> {pair.second}
                <p className="text-xs text-muted">{basis(pair)}</p>
              </div>
              <span className="font-medium tabular-nums">{twoDecimals(pair.value)}</span>
            </li>
          ))}
        </ol>
      </Card>
    </div>
  );
}

function HeatMap({ names, pairs }: { names: string[]; pairs: Association[] }) {
  const between = (a: string, b: string) =>
    pairs.find(({ first, second }) => (first === a && second === b) || (first === b && second === a));
  return (
    <Scroller label="Heat map" className="p-4">
      <table className="mx-auto border-separate border-spacing-0.5 text-xs">
        <thead>
          <tr>
            <td />
            {names.map((name) => (
              <th key={name} scope="col" title={name} className="pb-1 align-bottom font-normal">
                <span className="mx-auto block max-h-32 truncate text-left [writing-mode:sideways-lr]">{name}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {names.map((row) => (
            <tr key={row}>
              <th scope="row" title={row} className="max-w-36 truncate pr-2 text-right font-normal">
                {row}
              </th>
              {names.map((column) => {
                const pair = between(row, column);
                return (
                  <td
                    key={column}
                    title={pair && `${row} and ${column}: ${basis(pair)}`}
                    style={pair && { background: shade(pair.value) }}
                    className={clsx(
                      "rounded-xs text-center tabular-nums",
                      names.length > 10 ? "h-8 min-w-10" : "h-11 min-w-14",
                    )}
                  >
                    {pair && twoDecimals(pair.value)}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
