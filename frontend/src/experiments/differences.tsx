import type { MetricDigest } from "@/api/schema";
import { signed } from "@/lib/format";

const WIDTH = 200;
const HEIGHT = 34;
const MARGIN = 6;

/** Each table's difference, their mean and its interval, around zero. */
export function Differences({ metric: { pairs, difference, interval } }: { metric: MetricDigest }) {
  if (difference === null) return null;
  const tables = pairs.map(({ table, reference, other }) => ({ table, change: other - reference }));
  const reach = Math.max(...[difference, ...(interval ?? []), ...tables.map((each) => each.change)].map(Math.abs)) || 1;
  const x = (value: number) => WIDTH / 2 + (value / reach) * (WIDTH / 2 - MARGIN);
  const words = tables.map(({ table, change }) => `${table}: ${signed(change)}`);
  return (
    <svg role="img" aria-label={words.join(", ")} width={WIDTH} height={HEIGHT} className="mx-auto block">
      <line x1={x(0)} x2={x(0)} y2={HEIGHT} className="stroke-edge" />
      {tables.map(({ change }, place) => (
        <circle key={place} cx={x(change)} cy={25} r={2.5} className="fill-muted/50">
          <title>{words[place]}</title>
        </circle>
      ))}
      {interval && (
        <line x1={x(interval[0])} x2={x(interval[1])} y1={14} y2={14} strokeWidth={2} className="stroke-accent" />
      )}
      <circle cx={x(difference)} cy={14} r={4} className="fill-accent" />
    </svg>
  );
}
