import type { ColumnSchema, ColumnStats, DateRange, Histogram } from "@/api/schema";
import { cell, count, duration, number, percent } from "@/lib/format";
import { Hint } from "@/ui/hint";

const COMMONEST = 3;
const HOUR_MS = 3_600_000;

interface Props {
  column: ColumnSchema;
  stats: ColumnStats;
  /** How many cells are not missing. */
  values: number;
}

const hasRange = ({ role }: ColumnSchema) => role === "measure" || role === "date";
const formatOf = (stats: ColumnStats) => (stats.is_year ? (year: number) => String(Math.round(year)) : number);

function ends(stats: ColumnStats): string[] {
  if (stats.dates) return [stats.dates.first, stats.dates.last].map((date) => date.slice(0, 10));
  return stats.numbers ? [stats.numbers.min, stats.numbers.max].map(formatOf(stats)) : [];
}

export function Distribution({ column, stats, values }: Props) {
  if (hasRange(column) && stats.histogram) return <Bars histogram={stats.histogram} ends={ends(stats)} />;
  if (hasRange(column) && stats.dates) return <FirstAndLast {...stats.dates} />;
  if (!values || column.distinct === values) {
    return <span className="text-xs text-muted">{values ? "Every value is different" : "No values"}</span>;
  }
  return (
    <ul className="w-48 space-y-px text-xs">
      {stats.top_values.slice(0, COMMONEST).map(({ value, count: times }, place) => (
        <li key={place} className="relative isolate flex justify-between gap-2 px-1" title={cell(value)}>
          <span
            className="absolute inset-y-0 left-0 -z-10 rounded-xs bg-solid/15 dark:bg-solid/30"
            style={{ width: `${(100 * times) / values}%` }}
          />
          <span className="truncate">{cell(value)}</span>
          <span className="tabular-nums">{percent(times, values)}</span>
        </li>
      ))}
    </ul>
  );
}

const FirstAndLast = ({ first, last }: DateRange) => (
  <dl className="grid grid-cols-[auto_1fr] gap-x-3 text-xs whitespace-nowrap tabular-nums">
    <dt className="text-muted">First</dt>
    <dd>{first.replace("T", " ")}</dd>
    <dt className="text-muted">Last</dt>
    <dd>{last.replace("T", " ")}</dd>
  </dl>
);

function spanOf({ type }: ColumnSchema, { first, last }: DateRange): string {
  const instant = (text: string) => Date.parse(type === "time" ? `1970-01-01T${text}` : text);
  const hours = (instant(last) - instant(first)) / HOUR_MS;
  if (hours >= 24) return count(Math.round(hours / 24), "day");
  return hours >= 2 ? count(Math.round(hours), "hour") : duration(hours * HOUR_MS);
}

function Bars({ histogram: { counts }, ends }: { histogram: Histogram; ends: string[] }) {
  const most = Math.max(...counts);
  // A bin that holds anything stays visible.
  const bars = counts.map((rows, bin) => `M${bin + 0.06} 1h.88v-${rows && Math.max(0.05, rows / most)}h-.88z`);
  return (
    <div className="w-48">
      <svg
        role="img"
        aria-label="Histogram"
        viewBox={`0 0 ${counts.length} 1`}
        preserveAspectRatio="none"
        className="h-7 w-full border-b border-edge fill-solid/75"
      >
        <path d={bars.join("")} />
      </svg>
      <p className="flex justify-between text-[11px] text-muted tabular-nums">
        <span>{ends[0]}</span>
        <span>{ends[1]}</span>
      </p>
    </div>
  );
}

export function Typical({ column, stats }: Props) {
  const {
    numbers,
    top_values: [commonest],
  } = stats;
  const format = formatOf(stats);
  if (hasRange(column) && stats.dates && !numbers) {
    return (
      <>
        <span className="block tabular-nums">{spanOf(column, stats.dates)}</span>
        <span className="block text-xs text-muted">from first to last</span>
      </>
    );
  }
  if (!hasRange(column) || !numbers) {
    if (!commonest || commonest.count < 2 || hasRange(column)) return null;
    return (
      <>
        <span className="block truncate">{cell(commonest.value)}</span>
        <span className="block text-xs text-muted">commonest, in {count(commonest.count, "row")}</span>
      </>
    );
  }
  const { min, q1, median, q3, max, mean, std } = numbers;
  const figures = {
    Minimum: min,
    "First quartile": q1,
    Median: median,
    "Third quartile": q3,
    Maximum: max,
    Mean: mean,
  };
  const rows = Object.entries(figures).map(([name, value]) => [name, format(value)]);
  const summary = (
    <dl className="grid grid-cols-[auto_auto] gap-x-5 tabular-nums">
      {[...rows, ...(std === null ? [] : [["Standard deviation", number(std)]])].map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="text-muted">{name}</dt>
          <dd className="text-right">{value}</dd>
        </div>
      ))}
    </dl>
  );
  return (
    <Hint content={summary} className="cursor-help! rounded-xs text-left tabular-nums">
      <span className="block">{format(median)}</span>
      <span className="block text-xs text-muted">median; mean {format(mean)}</span>
    </Hint>
  );
}
