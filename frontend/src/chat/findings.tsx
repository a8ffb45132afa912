import { useQuery } from "@tanstack/react-query";
import Link from "next/link";

import type { ApiError } from "@/api/client";
import { datasetQuery, explanationQuery } from "@/api/queries";
import { CurrentDataset } from "@/dataset/current";
import { Chart } from "@/insights/chart";
import { datasetHref } from "@/lib/address";
import { Loaded } from "@/ui/states";

import type { Found, ToolResult } from "./outcome";

export function Findings({ result }: { result: ToolResult }) {
  const all = result.findings ?? (result.finding ? [result as Found] : []);
  return all.map(
    (found) =>
      found.insight_id && (
        <div key={found.insight_id} className="space-y-2 border-t p-4">
          <Shown found={found} insight={found.insight_id} />
        </div>
      ),
  );
}

function Shown({ found: { dataset_id, filename, finding }, insight }: { found: Found; insight: string }) {
  const dataset = useQuery(datasetQuery(dataset_id));
  const explanation = useQuery(explanationQuery(dataset_id, insight));
  if ([dataset, explanation].some(({ error }) => (error as ApiError | null)?.status === 404)) {
    return <p className="text-[13px] text-muted">This finding about {filename} has since been deleted.</p>;
  }
  return (
    <Loaded query={explanation}>
      {({ title, chart_description }) => (
        <>
          <div className="flex flex-wrap items-baseline justify-between gap-x-4">
            <p className="min-w-0 font-semibold">{title}</p>
            <Link className="link text-[13px]" href={datasetHref("insights", dataset_id, { q: finding.question })}>
              Open the insight
            </Link>
          </div>
          {finding.chart && dataset.data && (
            <CurrentDataset value={dataset.data}>
              <Chart insight={insight} title={title} description={chart_description} />
            </CurrentDataset>
          )}
        </>
      )}
    </Loaded>
  );
}
