import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { CornerDownRight } from "lucide-react";
import Link from "next/link";

import { documentsQuery, memoriesQuery, skillsQuery, type Table, tablesQuery, triplesQuery } from "@/api/workspace";
import { number } from "@/lib/format";
import { Logo } from "@/shell/logo";
import { CARD } from "@/ui/card";
import { type Surface, SURFACES, workspaceHref } from "@/workspace/surfaces";

const MEASURE = /double|float|decimal/i;

/** Questions that this workspace's own tables can answer. */
function questionsAbout(tables: Table[]) {
  const comparisons = tables.flatMap(({ name, columns }) => {
    const measure = columns.find(({ type }) => MEASURE.test(type));
    const group = columns.find(({ labels, unique }) => labels.length > 1 && !unique);
    return measure && group ? [`Does ${measure.name} differ by ${group.name} in ${name}?`] : [];
  });
  return [...comparisons.slice(0, 1), ...tables.slice(0, 1).map(({ name }) => `What columns does ${name} have?`)];
}

export function Welcome({ onAsk }: { onAsk: (text: string) => void }) {
  const tables = useQuery(tablesQuery()).data;
  const held: Record<Surface, number | undefined> = {
    documents: useQuery(documentsQuery).data?.length,
    tables: tables?.length,
    graph: useQuery(triplesQuery("", 0, 1)).data?.total,
    skills: useQuery(skillsQuery).data?.skills.length,
    memories: useQuery(memoriesQuery).data?.length,
  };
  const questions = [...questionsAbout(tables ?? []), ...(held.documents ? ["Which documents do you have?"] : [])];
  return (
    <div className="flex h-full overflow-y-auto">
      <div className="m-auto w-full max-w-3xl space-y-6 px-4 py-6">
        <div className="text-center">
          <Logo className="mx-auto size-9" />
          <h2 className="mt-4 text-xl font-semibold tracking-tight">Ask your workspace</h2>
          <p className="mx-auto mt-1 max-w-md text-muted">
            Each answer shows the calls that were made and cites what they found. Drop a table or a document here to add
            it.
          </p>
        </div>
        <ul aria-label="What the workspace holds" className="flex flex-wrap gap-2">
          {(Object.keys(SURFACES) as Surface[]).map((surface) => {
            const { label, icon: Icon } = SURFACES[surface];
            const amount = held[surface];
            return (
              <li key={surface} className="flex-1 basis-28">
                <Link href={workspaceHref(surface)} className={clsx(CARD, "block px-3 py-2.5 hover:border-edge")}>
                  <span className="flex items-center gap-1.5 text-xs font-medium text-muted">
                    <Icon /> {surface === "graph" ? "Triples" : label}
                  </span>
                  <span className="mt-1 block text-xl font-semibold tabular-nums">
                    {amount === undefined ? "–" : number(amount)}
                  </span>
                </Link>
              </li>
            );
          })}
        </ul>
        <ul aria-label="Questions to try">
          {questions.map((question) => (
            <li key={question}>
              <button
                type="button"
                className="flex w-full gap-2.5 rounded-md px-3 py-2 text-left hover:bg-wash"
                onClick={() => onAsk(question)}
              >
                <CornerDownRight className="mt-0.5 text-muted" /> <span className="min-w-0">{question}</span>
              </button>
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
