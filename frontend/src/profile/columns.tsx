import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";

import type { Alert, ColumnSchema, Profile } from "@/api/schema";
import { setParams, useChoice, usePaging, useParam, useSearch } from "@/lib/address";
import { count, number, percent } from "@/lib/format";
import { Badge } from "@/ui/badge";
import { Card } from "@/ui/card";
import { SearchField } from "@/ui/fields";
import { Hint } from "@/ui/hint";
import { Pager } from "@/ui/paging";
import { Scroller } from "@/ui/scroller";
import { NoMatch } from "@/ui/states";

import { Distribution, Typical } from "./distribution";

const PER_PAGE = 50;

const ALERTS: Record<Alert["kind"], string> = {
  missing: "Missing values",
  duplicates: "Duplicates",
  skew: "Skewed",
  outliers: "Outliers",
  sentinel: "Placeholder values",
  near_constant: "Nearly constant",
  spelling_variants: "Spelling variants",
  personal_data: "Personal data",
  constant: "Constant",
  infinite: "Infinite values",
  stray_spaces: "Stray spaces",
  numbers_as_text: "Numbers as text",
  dates_as_text: "Dates as text",
};

interface Column extends ColumnSchema {
  place: number;
  alerts: Alert[];
}

const alphabet = new Intl.Collator(undefined, { numeric: true });
const ORDERS = {
  place: { label: "No.", compare: (a: Column, b: Column) => a.place - b.place },
  name: { label: "Column", compare: (a: Column, b: Column) => alphabet.compare(a.name, b.name) },
  type: { label: "Type", compare: (a: Column, b: Column) => alphabet.compare(a.role + a.type, b.role + b.type) },
  missing: { label: "Missing", compare: (a: Column, b: Column) => a.nulls - b.nulls },
  distinct: { label: "Distinct", compare: (a: Column, b: Column) => a.distinct - b.distinct },
  alerts: { label: "Alerts", compare: (a: Column, b: Column) => a.alerts.length - b.alerts.length },
};
type Order = keyof typeof ORDERS;
const LARGEST_FIRST: Order[] = ["missing", "distinct", "alerts"];

const useOrder = () => ({ order: useChoice("sort", ORDERS), isDescending: !!useParam("down") });

export function Columns({ profile }: { profile: Profile }) {
  const search = useSearch();
  const { order, isDescending } = useOrder();
  const alerts = Map.groupBy(profile.alerts, (alert) => alert.column);
  const columns = profile.schema_summary
    .map((column, place): Column => ({ ...column, place, alerts: alerts.get(column.name) ?? [] }))
    .filter((column) => search.matches(column.name))
    .sort((a, b) => ORDERS[order].compare(a, b) * (isDescending ? -1 : 1));
  const paging = usePaging(columns.length, PER_PAGE);
  return (
    <Card title={count(columns.length, "column")} actions={<SearchField label="Search columns" search={search} />}>
      {columns.length ? (
        <Scroller label="Columns">
          <table className="data-table min-w-4xl">
            <thead>
              <tr>
                <Sorter by="place" className="w-0 max-md:hidden" />
                <Sorter by="name" />
                <Sorter by="type" />
                <th>Distribution</th>
                <th>Typical</th>
                <Sorter by="missing" className="number" />
                <Sorter by="distinct" className="number" />
                <Sorter by="alerts" />
              </tr>
            </thead>
            <tbody>
              {columns.slice(paging.start, paging.end).map((column) => (
                <Row key={column.name} column={column} profile={profile} />
              ))}
            </tbody>
          </table>
        </Scroller>
      ) : (
        <NoMatch noun="column" />
      )}
      <Pager paging={paging} noun="Columns" className="border-t px-2 py-1.5" />
    </Card>
  );
}

function Sorter({ by, className }: { by: Order; className?: string }) {
  const { order, isDescending } = useOrder();
  const goesDown = order === by ? !isDescending : LARGEST_FIRST.includes(by);
  const Arrow = isDescending ? ArrowDown : ArrowUp;
  return (
    <th className={className} aria-sort={order === by ? (isDescending ? "descending" : "ascending") : undefined}>
      <button
        type="button"
        className={clsx("inline-flex items-center gap-1 rounded-xs hover:text-ink", order === by && "text-ink")}
        onClick={() => setParams({ sort: by, down: goesDown ? "1" : "", page: "" })}
      >
        {ORDERS[by].label}
        {order === by && <Arrow className="size-3" />}
      </button>
    </th>
  );
}

function Row({ column, profile }: { column: Column; profile: Profile }) {
  const stats = profile.stats_summary[column.name];
  const shown = stats && { column, stats, values: profile.row_count - column.nulls };
  return (
    <tr>
      <td className="text-muted tabular-nums max-md:hidden">{column.place + 1}</td>
      <th scope="row" className="max-w-64">
        {column.name}
        {/* On a narrow screen their own columns are out of sight. */}
        <div className="space-y-1 font-normal md:hidden">
          {!!column.nulls && <p className="text-xs text-muted">{percent(column.nulls, profile.row_count)} missing</p>}
          <Alerts alerts={column.alerts} />
        </div>
      </th>
      <td>
        <span className="block capitalize">{column.role}</span>
        {column.type !== column.role && <span className="block text-xs text-muted">{column.type}</span>}
      </td>
      <td className="w-56">{shown && <Distribution {...shown} />}</td>
      <td className="max-w-56">{shown && <Typical {...shown} />}</td>
      <td className={clsx("number", !column.nulls && "text-muted")}>
        {percent(column.nulls, profile.row_count)}
        {!!column.nulls && <span className="block text-xs text-muted">{count(column.nulls, "cell")}</span>}
      </td>
      <td className="number">{number(column.distinct)}</td>
      <td className="w-56">
        <Alerts alerts={column.alerts} />
      </td>
    </tr>
  );
}

const Alerts = ({ alerts }: { alerts: Alert[] }) => (
  <div className="flex flex-wrap gap-1">
    {alerts.map((alert, place) => (
      <Hint key={place} content={alert.text} className="flex rounded">
        <Badge tone="warning">{ALERTS[alert.kind]}</Badge>
      </Hint>
    ))}
  </div>
);
