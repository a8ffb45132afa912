import { useQuery } from "@tanstack/react-query";
import { Table2, Trash2 } from "lucide-react";
import Link from "next/link";

import { api } from "@/api/client";
import { useDeletion } from "@/api/deletion";
import { datasetsQuery, ofDataset } from "@/api/queries";
import type { Dataset } from "@/api/schema";
import { AnalyseButton } from "@/dataset/analyse";
import { ReadingProgress, sizeOf } from "@/dataset/summary";
import { datasetHref, usePaging, useSearch } from "@/lib/address";
import { count, moment } from "@/lib/format";
import { withFieldNames } from "@/profile/read-options";
import { Badge } from "@/ui/badge";
import { ButtonLink, IconButton, Spinner } from "@/ui/button";
import { Card } from "@/ui/card";
import { Confirm } from "@/ui/dialog";
import { SearchField } from "@/ui/fields";
import { Pager } from "@/ui/paging";
import { Empty, Loaded, NoMatch } from "@/ui/states";

const PER_PAGE = 25;
const WORTH_SEARCHING = 6;

export function DatasetList() {
  const datasets = useQuery(datasetsQuery);
  const search = useSearch();
  const all = datasets.data ?? [];
  const found = all.filter((dataset) => search.matches(dataset.filename));
  const paging = usePaging(found.length, PER_PAGE);
  const canSearch = all.length >= WORTH_SEARCHING || !!search.text;
  return (
    <Card title="Your datasets" actions={canSearch && <SearchField label="Search datasets" search={search} />}>
      <Loaded query={datasets}>
        {() => (
          <>
            {!all.length && (
              <Empty icon={Table2} title="No datasets yet">
                What you add here, or analyse on the command line, shows in this list.
              </Empty>
            )}
            {!!all.length && !found.length && <NoMatch noun="dataset" />}
            <ul className="divide-y">
              {found.slice(paging.start, paging.end).map((dataset) => (
                <Row key={dataset.id} dataset={dataset} />
              ))}
            </ul>
            <Pager paging={paging} noun="Datasets" className="border-t px-2 py-1.5" />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Row({ dataset }: { dataset: Dataset }) {
  const { id, filename, status, error, insight_count, active_jobs } = dataset;
  const [warning] = dataset.warnings;
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 py-3 pr-2 pl-4">
      <div className="min-w-0 flex-1 basis-64">
        <Link href={datasetHref(insight_count ? "insights" : "profile", id)} className="font-medium hover:text-accent">
          {filename}
        </Link>
        <div className="mt-0.5 text-[13px] text-muted">
          {status === "processing" && <ReadingProgress id={id} />}
          {status === "failed" && <p className="text-danger">{withFieldNames(error ?? "")}</p>}
          {status === "ready" && `${sizeOf(dataset)} · added ${moment(dataset.created_at)}`}
          {status === "ready" && warning && <p className="line-clamp-2 text-warning">{withFieldNames(warning)}</p>}
        </div>
      </div>
      <div className="flex items-center gap-3 max-sm:w-full">
        <div className="flex flex-1 flex-wrap gap-1.5">
          <State dataset={dataset} />
        </div>
        <div className="flex items-center justify-end gap-1 sm:w-40">
          {status === "failed" && <ButtonLink href={datasetHref("profile", id)}>Details</ButtonLink>}
          {status === "ready" && !!insight_count && (
            <ButtonLink href={datasetHref("insights", id)}>{count(insight_count, "finding")}</ButtonLink>
          )}
          {status === "ready" && !insight_count && !active_jobs && <AnalyseButton id={id} />}
          <Delete dataset={dataset} />
        </div>
      </div>
    </li>
  );
}

function State({ dataset: { status, warnings, active_jobs } }: { dataset: Dataset }) {
  if (status === "processing") return <Badge tone="accent">Reading</Badge>;
  if (status === "failed") return <Badge tone="danger">Could not be read</Badge>;
  return (
    <>
      {active_jobs ? (
        <Badge tone="accent">
          <Spinner /> Working
        </Badge>
      ) : (
        <Badge>Ready</Badge>
      )}
      {!!warnings.length && <Badge tone="warning">{count(warnings.length, "warning")}</Badge>}
    </>
  );
}

function Delete({ dataset: { id, filename } }: { dataset: Dataset }) {
  const remove = useDeletion({
    request: () => api.DELETE("/datasets/{dataset_id}", ofDataset(id)),
    ends: [id],
    outdates: datasetsQuery.queryKey,
  });
  return (
    <Confirm
      trigger={<IconButton label={`Delete ${filename}`} icon={Trash2} busy={remove.isPending} />}
      title={`Delete ${filename}?`}
      verb="Delete"
      onConfirm={() => remove.mutate()}
    >
      Its questions, findings and reports go with it, and this cannot be undone. Your own file stays where it is.
    </Confirm>
  );
}
