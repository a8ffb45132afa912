import { ReceiptText } from "lucide-react";

import type { Finding, Grid, ToolStep, Triple } from "@/api/schema";
import { ResultTable } from "@/insights/table";
import { count } from "@/lib/format";
import { Text } from "@/ui/code";
import { Scroller } from "@/ui/scroller";
import { TripleRow } from "@/workspace/graph";
import { Quotation } from "@/workspace/parts";

export interface Found {
  filename: string;
  dataset_id: string;
  insight_id: string | null;
  finding: Finding;
}

interface Rows {
  sql: string;
  columns: string[];
  rows: unknown[][];
  truncated: boolean;
}

/** The parts of tools' results that have a view of their own. The files in tools/catalog define them. */
export interface ToolResult extends Partial<Found>, Partial<Rows> {
  findings?: Found[];
  triples?: Triple[];
  summary?: string;
  receipt?: { entry: number; digest: string };
}

export function Outcome({ result, step: { arguments: given, evidence } }: { result: ToolResult; step: ToolStep }) {
  const { receipt, summary, sql, triples } = result;
  if (receipt) {
    return (
      <div className="flex gap-2 rounded-md border bg-page px-3 py-2 text-[13px]">
        <ReceiptText className="mt-0.5 text-muted" />
        <div className="min-w-0">
          <p>{summary}</p>
          <p className="mt-0.5 text-xs text-muted">
            Entry {receipt.entry} of the audit log · <code className="break-all">{receipt.digest}</code>
          </p>
        </div>
      </div>
    );
  }
  if (sql && result.rows) {
    return (
      <>
        {sql !== given.sql && <Text label="The query that ran" text={sql} wraps />}
        <ResultTable table={gridOf(result as Rows)} />
      </>
    );
  }
  if (!evidence.length) return null;
  return (
    <Scroller label="What it found" className="max-h-96 rounded-md border bg-page">
      <ul className="divide-y">
        {triples
          ? triples.map((triple, place) => <TripleRow key={place} triple={triple} />)
          : evidence.map(({ number, source, text }) => (
              <Quotation key={number} source={`[${number}] ${source}`} text={text} />
            ))}
      </ul>
    </Scroller>
  );
}

const gridOf = ({ columns, rows, truncated }: Rows): Grid => ({
  headers: columns,
  numeric: columns.map((_, place) => rows.some((row) => typeof row[place] === "number")),
  rows: rows.map((row) =>
    row.map((value) => (typeof value === "string" ? value : value === null ? "NULL" : JSON.stringify(value))),
  ),
  note: truncated ? `The first ${count(rows.length, "row")}. The query has more.` : count(rows.length, "row"),
});
