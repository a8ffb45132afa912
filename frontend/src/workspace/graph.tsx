import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ArrowRight, Lock, Waypoints } from "lucide-react";
import type { ReactNode } from "react";

import { api } from "@/api/client";
import type { Triple } from "@/api/schema";
import { triplesQuery } from "@/api/workspace";
import { usePaging, useSearch } from "@/lib/address";
import { Badge } from "@/ui/badge";
import { Card } from "@/ui/card";
import { SearchField } from "@/ui/fields";
import { Hint } from "@/ui/hint";
import { Pager } from "@/ui/paging";
import { Empty, Loaded, NoMatch } from "@/ui/states";

import { Delete } from "./parts";

const PER_PAGE = 25;

const spoken = (relation: string) => relation.replaceAll("_", " ");
export const sentenceOf = ({ subject, relation, object }: Triple) => `${subject} ${spoken(relation)} ${object}`;

export function Graph() {
  const search = useSearch();
  // The first page says how many there are, so that a page past the end shows the last.
  const first = useQuery(triplesQuery(search.text, 0, PER_PAGE));
  const paging = usePaging(first.data?.total ?? 0, PER_PAGE);
  const page = useQuery(triplesQuery(search.text, paging.start, PER_PAGE));
  return (
    <Card
      title="Graph"
      hint="Who and what is related, and which source says so."
      actions={<SearchField label="Search triples" search={search} />}
    >
      <Loaded query={page}>
        {({ triples, total }) => (
          <>
            {!total && !!search.text && <NoMatch noun="triple" />}
            {!total && !search.text && (
              <Empty icon={Waypoints} title="No triples yet">
                Each dataset adds its columns, joins and findings. The tool <code>graph_upsert_triples</code> adds your
                own.
              </Empty>
            )}
            <ul aria-label="Triples" className={clsx("divide-y", page.isPlaceholderData && "opacity-60")}>
              {triples.map((triple, place) => (
                <TripleRow key={triple.id ?? place} triple={triple} action={<Removal triple={triple} />} />
              ))}
            </ul>
            <Pager paging={paging} noun="Triples" className="border-t px-2 py-1.5" />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export const TripleRow = ({ triple, action }: { triple: Triple; action?: ReactNode }) => (
  <li className="flex min-h-10 items-center gap-2 py-1.5 pr-2 pl-4 text-[13px]">
    <div className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-6 gap-y-0.5 pr-2">
      <p className="min-w-0 leading-6">
        <span className="font-medium" title={triple.subject_type}>
          {triple.subject}
        </span>{" "}
        <Badge tone="accent" className="mx-1">
          {spoken(triple.relation)} <ArrowRight />
        </Badge>{" "}
        <span className="font-medium" title={triple.object_type}>
          {triple.object}
        </span>{" "}
        <span className="text-muted">{triple.detail}</span>
      </p>
      <p className="min-w-0 text-xs text-muted max-sm:w-full">From {triple.sources.join(", ")}</p>
    </div>
    {action}
  </li>
);

function Removal({ triple }: { triple: Triple }) {
  const triple_id = triple.id;
  if (!triple_id) {
    return (
      <Hint
        content="It follows from a dataset, and goes when the dataset does."
        className="shrink-0 rounded-md p-2 text-muted"
      >
        <Lock role="img" aria-label="Automatic" />
      </Hint>
    );
  }
  return (
    <Delete
      name={sentenceOf(triple)}
      title="Delete this triple?"
      request={() => api.DELETE("/triples/{triple_id}", { params: { path: { triple_id } } })}
    >
      “{sentenceOf(triple)}” leaves the graph, whichever sources state it.
    </Delete>
  );
}
