"use client";

import { useQuery } from "@tanstack/react-query";
import { FileQuestion } from "lucide-react";
import Link from "next/link";
import { useSelectedLayoutSegment } from "next/navigation";
import { Activity, type ReactNode, useEffect } from "react";

import type { ApiError } from "@/api/client";
import { datasetQuery } from "@/api/queries";
import type { Dataset } from "@/api/schema";
import { datasetHref, setParams, type Tab, useParam } from "@/lib/address";
import { withFieldNames } from "@/profile/read-options";
import { ReadingForm } from "@/profile/reading-form";
import { ButtonLink } from "@/ui/button";
import { Card } from "@/ui/card";
import { Page, Title } from "@/ui/page";
import { Empty, Loaded, Notice } from "@/ui/states";

import { AnalyseButton } from "./analyse";
import { CurrentDataset } from "./current";
import { ProposalFailure } from "./proposal-failure";
import { ReadingProgress, sizeOf } from "./summary";
import { Work } from "./work";

const TABS: Record<Tab, string> = {
  profile: "Profile",
  questions: "Questions",
  runs: "Runs",
  insights: "Insights",
  cleaning: "Cleaning",
  report: "Report",
};

export function DatasetFrame({ children }: { children: ReactNode }) {
  const id = useParam("id");
  const dataset = useQuery({ ...datasetQuery(id), enabled: !!id });
  // A download that turns out to be stored already stands for that dataset, whose id the events carry.
  const twin = dataset.data?.id === id ? undefined : dataset.data?.id;
  useEffect(() => {
    if (twin) setParams({ id: twin });
  }, [twin]);
  if (!id || (dataset.error as ApiError | null)?.status === 404) return <Gone />;
  return (
    <Loaded query={dataset}>
      {(found) => (
        <Frame key={id} dataset={found}>
          {children}
        </Frame>
      )}
    </Loaded>
  );
}

function Frame({ dataset, children }: { dataset: Dataset; children: ReactNode }) {
  const tab = useSelectedLayoutSegment() as Tab;
  const { id, filename, status, error, insight_count, active_jobs } = dataset;
  const isReady = status === "ready";
  return (
    <>
      <Title parts={[TABS[tab], filename]} />
      <div className="border-b bg-surface">
        <div className="page-width">
          <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-3 pt-5 pb-3">
            <div className="min-w-0">
              <h1 className="text-xl font-semibold tracking-tight">{filename}</h1>
              {dataset.row_count !== null && <p className="mt-0.5 text-[13px] text-muted">{sizeOf(dataset)}</p>}
            </div>
            {isReady && <Work id={id} />}
            {isReady && !insight_count && !active_jobs && <AnalyseButton id={id} />}
          </div>
          {dataset.row_count !== null && <Tabs id={id} current={tab} />}
        </div>
      </div>
      <div className="page-width space-y-4 py-5">
        {status === "processing" && (
          <Card className="p-4">
            <ReadingProgress id={id} />
          </Card>
        )}
        {status === "failed" && <Notice tone="danger">{withFieldNames(error ?? "")}</Notice>}
        {/* Hidden and not removed while a file is read again, so that what was typed stays. */}
        {dataset.row_count === null ? (
          <Activity mode={status === "failed" && dataset.sha256 ? "visible" : "hidden"}>
            <ReadingForm id={id} options={{}} />
          </Activity>
        ) : (
          <Activity mode={isReady ? "visible" : "hidden"}>
            <ProposalFailure id={id} />
            <CurrentDataset value={dataset}>{children}</CurrentDataset>
          </Activity>
        )}
      </div>
    </>
  );
}

const Tabs = ({ id, current }: { id: string; current: Tab }) => (
  <nav aria-label="Dataset" className="-mb-px flex justify-between overflow-x-auto sm:justify-start sm:gap-6">
    {(Object.keys(TABS) as Tab[]).map((tab) => (
      <Link
        key={tab}
        href={datasetHref(tab, id)}
        aria-current={tab === current ? "page" : undefined}
        className="border-b-2 border-transparent py-2.5 text-[13px] font-medium text-muted -outline-offset-2! hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
      >
        {TABS[tab]}
      </Link>
    ))}
  </nav>
);

const Gone = () => (
  <Page title="Not found">
    <Empty
      icon={FileQuestion}
      title="There is no such dataset"
      action={<ButtonLink href="/">Go to your datasets</ButtonLink>}
    >
      It may have been deleted.
    </Empty>
  </Page>
);
