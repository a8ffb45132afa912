"use client";

import { useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";

import { api, body } from "@/api/client";
import { insightsQuery, ofDataset, reportPageQuery, reportQuery, withQuery } from "@/api/queries";
import type { Report } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { StaleNotice } from "@/insights/stale";
import { datasetHref } from "@/lib/address";
import { useBlobSource } from "@/lib/blob";
import { moment } from "@/lib/format";
import { ButtonLink } from "@/ui/button";
import { Card } from "@/ui/card";
import { DownloadMenu } from "@/ui/download";
import { Empty, Loaded, Notice } from "@/ui/states";

export function ReportPage() {
  const { id } = useDataset();
  const state = useQuery(reportQuery(id));
  const insights = useQuery(insightsQuery(id));
  return (
    <>
      <StaleNotice />
      <Loaded query={state}>
        {({ latest, run_ids }) => (
          <Loaded query={insights}>
            {(all) =>
              all.some((insight) => run_ids.includes(insight.run_id)) ? (
                <Current latest={latest} runs={run_ids} />
              ) : (
                <Nothing hasFindings={!!all.length} />
              )
            }
          </Loaded>
        )}
      </Loaded>
    </>
  );
}

/** Making a report needs no model, so it follows the findings by itself, once they have stopped arriving. */
function Current({ latest, runs }: { latest: Report | null; runs: string[] }) {
  const { id, active_jobs } = useDataset();
  const isDue = !latest || (latest.outdated && !active_jobs);
  const making = useQuery({
    queryKey: ["making-report", latest?.id, runs],
    queryFn: () => body(api.POST("/datasets/{dataset_id}/report", ofDataset(id))),
    // The failed job's own events must not start it again.
    enabled: ({ state }) => isDue && !state.error,
    gcTime: 0,
  });
  if (!latest || making.isFetching || making.error) {
    return (
      <Card title="Writing the report">
        <Loaded query={making}>{(made) => <Preview report={made} />}</Loaded>
      </Card>
    );
  }
  return (
    <>
      {latest.outdated && (
        <Notice tone="accent">Findings are still arriving. The report takes them in when the work has ended.</Notice>
      )}
      <Card
        title="Report"
        hint={`Made ${moment(latest.created_at)}`}
        actions={<Downloads />}
        className="overflow-hidden"
      >
        <Preview report={latest} />
      </Card>
    </>
  );
}

function Downloads() {
  const { id } = useDataset();
  return (
    <DownloadMenu
      formats={{
        pdf: ["PDF", "To print or send"],
        html: ["Web page", "One file, with its charts"],
        md: ["Markdown", "The text; its charts are in the zip"],
        ipynb: ["Jupyter notebook", "The scripts; its table is in the zip"],
        zip: ["Everything, zipped", "All formats, charts and tables"],
      }}
      request={(format) => api.GET("/datasets/{dataset_id}/report", { ...withQuery(id, { format }), parseAs: "blob" })}
    />
  );
}

function Preview({ report }: { report: Report }) {
  return (
    <Loaded query={useQuery(reportPageQuery(useDataset().id, report.id))}>{(page) => <Sheet page={page} />}</Loaded>
  );
}

function Sheet({ page }: { page: Blob }) {
  return <iframe ref={useBlobSource(page)} title="The report" sandbox="" className="block h-[80dvh] w-full paper" />;
}

function Nothing({ hasFindings }: { hasFindings: boolean }) {
  const next = <ButtonLink href={datasetHref("insights", useDataset().id)}>Go to the insights</ButtonLink>;
  return (
    <Card>
      <Empty icon={FileText} title="Nothing to report yet" action={next}>
        {hasFindings
          ? "Every finding is left out, or from before the table changed."
          : "The report is made of the findings, once there is one."}
      </Empty>
    </Card>
  );
}
