"use client";

import { useQuery } from "@tanstack/react-query";
import { Lightbulb } from "lucide-react";

import { insightsQuery, reportQuery, runsQuery } from "@/api/queries";
import type { Insight } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { datasetHref, useChoice, usePaging, useSearch } from "@/lib/address";
import { count } from "@/lib/format";
import { ButtonLink } from "@/ui/button";
import { Card } from "@/ui/card";
import { Choices } from "@/ui/choices";
import { SearchField } from "@/ui/fields";
import { Pager } from "@/ui/paging";
import { Empty, Loaded, Loading, NoMatch, Notice } from "@/ui/states";

import { InsightCard } from "./card";
import { strongestFirst } from "./order";
import { StaleNotice } from "./stale";

const PER_PAGE = 10;

const FILTERS = {
  all: { label: "All", holds: ({ latest }) => latest },
  supported: { label: "Supported", holds: ({ latest, finding }) => latest && finding.verdict === "supported" },
  quality: { label: "Data quality", holds: ({ latest, finding }) => latest && finding.category !== "eda" },
  out: { label: "Left out", holds: ({ in_report }) => !in_report },
  earlier: { label: "Earlier versions", holds: ({ latest }) => !latest },
} satisfies Record<string, { label: string; holds: (insight: Insight) => boolean }>;

export function InsightsPage() {
  const { id } = useDataset();
  return (
    <>
      <StaleNotice />
      <Loaded query={useQuery(insightsQuery(id))}>
        {(insights) => (insights.length ? <Insights insights={strongestFirst(insights)} /> : <NoneYet />)}
      </Loaded>
      <Unanswered />
    </>
  );
}

function Insights({ insights }: { insights: Insight[] }) {
  const filter = useChoice("show", FILTERS);
  const search = useSearch();
  const within = (choice: keyof typeof FILTERS) => insights.filter(FILTERS[choice].holds);
  const found = within(filter).filter(({ finding }) =>
    search.matches(`${finding.headline} ${finding.question} ${finding.text}`),
  );
  const paging = usePaging(found.length, PER_PAGE);
  return (
    <section aria-label="Findings" className="scroll-mt-4 space-y-4">
      <div className="flex flex-wrap justify-between gap-2">
        <Choices
          label="Show"
          param="show"
          value={filter}
          choices={FILTERS}
          countOf={(choice) => within(choice).length}
        />
        <SearchField label="Search findings" search={search} />
      </div>
      {!found.length && <NoMatch noun="finding" />}
      {found.slice(paging.start, paging.end).map((insight) => (
        <InsightCard key={insight.id} insight={insight} />
      ))}
      <Pager paging={paging} noun="Findings" />
    </section>
  );
}

function NoneYet() {
  const { id, active_jobs } = useDataset();
  return (
    <Card>
      {active_jobs ? (
        <>
          <Empty
            icon={Lightbulb}
            title="The first findings are on their way"
            action={<ButtonLink href={datasetHref("runs", id)}>Watch the runs</ButtonLink>}
          >
            Each shows here once it has been computed and checked. The work goes on if you leave.
          </Empty>
          <Loading label="Working" />
        </>
      ) : (
        <Empty
          icon={Lightbulb}
          title="No findings yet"
          action={<ButtonLink href={datasetHref("questions", id)}>Choose questions</ButtonLink>}
        >
          “Analyse” proposes questions and answers them all. Or choose the questions yourself.
        </Empty>
      )}
    </Card>
  );
}

function Unanswered() {
  const { id } = useDataset();
  const current = new Set(useQuery(reportQuery(id)).data?.run_ids);
  const runs = useQuery(runsQuery(id)).data?.filter((run) => current.has(run.id) && run.status !== "succeeded");
  if (!runs?.length) return null;
  const why = <ButtonLink href={datasetHref("runs", id, { show: "unanswered" })}>See why</ButtonLink>;
  return <Notice action={why}>{count(runs.length, "question")} got no answer.</Notice>;
}
