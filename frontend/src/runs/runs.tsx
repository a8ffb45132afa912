"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ArrowLeft, Workflow } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useEffect, useRef } from "react";

import { isActive, runsQuery } from "@/api/queries";
import type { Run } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { datasetHref, setParams, useChoice, usePaging, useParam, useSearch } from "@/lib/address";
import { count, duration } from "@/lib/format";
import { Button, ButtonLink } from "@/ui/button";
import { Card } from "@/ui/card";
import { Choices } from "@/ui/choices";
import { SearchField } from "@/ui/fields";
import { Pager } from "@/ui/paging";
import { Empty, Loaded, NoMatch } from "@/ui/states";

import { RunView } from "./run";
import { nodeName, STATUSES } from "./status";

const PER_PAGE = 20;
const FILTERS = {
  all: { label: "All", holds: () => true },
  active: { label: "In progress", holds: isActive },
  answered: { label: "Answered", holds: (run: Run) => run.status === "succeeded" },
  unanswered: { label: "No answer", holds: (run: Run) => !isActive(run) && run.status !== "succeeded" },
};

/** What runs, then what will, and then what has ended, the latest first. */
const inReadingOrder = (runs: Run[]) => [
  ...runs.filter((run) => run.status === "running"),
  ...runs.filter((run) => run.status === "queued"),
  ...runs
    .filter((run) => !isActive(run))
    .sort((a, b) => Date.parse(b.finished_at ?? "") - Date.parse(a.finished_at ?? "")),
];

export function RunsPage() {
  const { id } = useDataset();
  const choose = <ButtonLink href={datasetHref("questions", id)}>Choose questions</ButtonLink>;
  return (
    <Loaded query={useQuery(runsQuery(id))}>
      {(runs) =>
        runs.length ? (
          <Runs runs={inReadingOrder(runs)} />
        ) : (
          <Card>
            <Empty icon={Workflow} title="Nothing has run yet" action={choose}>
              Each question that you run shows here, step by step, with its script and its output.
            </Empty>
          </Card>
        )
      }
    </Loaded>
  );
}

function Runs({ runs }: { runs: Run[] }) {
  const filter = useChoice("show", FILTERS);
  const search = useSearch();
  const found = runs.filter((run) => FILTERS[filter].holds(run) && search.matches(run.question_text));
  const paging = usePaging(found.length, PER_PAGE);
  const chosen = useParam("run");
  const detail = useRef<HTMLElement>(null);
  useEffect(() => {
    if (chosen && !detail.current?.contains(document.activeElement)) detail.current?.focus({ preventScroll: true });
  }, [chosen]);
  // Until one is chosen or touched, a wide screen follows the work.
  const shown = chosen || found[0]?.id;
  const countOf = (choice: keyof typeof FILTERS) => runs.filter((run) => FILTERS[choice].holds(run)).length;
  return (
    <>
      <div className={clsx("flex flex-wrap justify-between gap-2", chosen && "max-lg:hidden")}>
        <Choices label="Show" param="show" value={filter} choices={FILTERS} countOf={countOf} />
        <SearchField label="Search runs" search={search} />
      </div>
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[21rem_minmax(0,1fr)]">
        <Card className={clsx("overflow-hidden", chosen && "max-lg:hidden")}>
          {!found.length && <NoMatch noun="run" />}
          <ul aria-label="Runs" className="divide-y">
            {found.slice(paging.start, paging.end).map((run) => (
              <Row key={run.id} run={run} isShown={run.id === shown} />
            ))}
          </ul>
          <Pager paging={paging} noun="Runs" className="border-t px-2 py-1.5" />
        </Card>
        <section
          ref={detail}
          tabIndex={-1}
          onFocus={() => shown && !chosen && setParams({ run: shown })}
          aria-label="Run"
          className={clsx("min-w-0 space-y-4 outline-none!", !chosen && "max-lg:hidden")}
        >
          <Button icon={ArrowLeft} className="lg:hidden" onClick={() => setParams({ run: "" })}>
            All runs
          </Button>
          {shown && <RunView key={shown} run={shown} />}
        </section>
      </div>
    </>
  );
}

function Row({ run, isShown }: { run: Run; isShown: boolean }) {
  const params = { ...Object.fromEntries(useSearchParams()), run: run.id };
  const { Icon, colour } = STATUSES[run.status];
  return (
    <li>
      <Link
        href={datasetHref("runs", useDataset().id, params)}
        prefetch={false}
        aria-current={isShown || undefined}
        className="flex gap-2.5 px-4 py-2.5 text-[13px] -outline-offset-2! hover:bg-page lg:aria-[current]:bg-tint"
      >
        <Icon className={clsx("mt-0.5", colour)} />
        <span className="min-w-0">
          <span className="line-clamp-2">{run.question_text}</span>
          <span className="mt-0.5 block text-xs text-muted">{progressOf(run)}</span>
        </span>
      </Link>
    </li>
  );
}

function progressOf({ status, edited, node, attempts, started_at, finished_at }: Run): string {
  return [
    STATUSES[status].label,
    edited && "Your script",
    status === "running" && node && nodeName(node),
    attempts > 1 && count(attempts, "attempt"),
    started_at && finished_at && duration(Date.parse(finished_at) - Date.parse(started_at)),
  ]
    .filter(Boolean)
    .join(" · ");
}
