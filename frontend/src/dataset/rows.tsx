import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";

import { rowsQuery, type Stage } from "@/api/queries";
import { usePaging } from "@/lib/address";
import { cell, number } from "@/lib/format";
import { Card } from "@/ui/card";
import { Pager } from "@/ui/paging";
import { Scroller } from "@/ui/scroller";
import { Loaded } from "@/ui/states";

import { useDataset } from "./current";

const ROWS = 25;
const COLUMNS = 50;

export function RowPreview({ title, stage, total }: { title: string; stage: Stage; total: number }) {
  const paging = usePaging(total, ROWS);
  const rows = useQuery(rowsQuery(useDataset().id, stage, paging.start, ROWS));
  const across = usePaging(rows.data?.columns.length ?? 0, COLUMNS, "columns");
  const shown = <Item,>(items: Item[]) => items.slice(across.start, across.end);
  const pagers = (
    <div className="-my-1 flex flex-wrap justify-end gap-x-4">
      <Pager paging={across} noun="Columns" />
      <Pager paging={paging} noun="Rows" />
    </div>
  );
  return (
    <Card title={title} actions={pagers}>
      <Loaded query={rows}>
        {({ columns, rows: page }) => {
          const isNumber = shown(columns.map((_, place) => page.some((row) => typeof row[place] === "number")));
          return (
            <Scroller label={title} className={clsx("rounded-b-lg", rows.isPlaceholderData && "opacity-60")}>
              <table className="data-table whitespace-pre **:[td]:py-1.5">
                <thead>
                  <tr>
                    <th className="number w-0">Row</th>
                    {shown(columns).map((name, place) => (
                      <th key={name} title={name} className={clsx("max-w-72 truncate", isNumber[place] && "number")}>
                        {name}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {page.map((row, line) => (
                    <tr key={line} className="hover:bg-page">
                      <td className="number text-muted">{number(paging.start + line + 1)}</td>
                      {shown(row).map((value, place) => (
                        <td key={place} className={clsx(isNumber[place] && "number")}>
                          {value === null ? <i className="text-xs text-muted">missing</i> : cell(value)}
                        </td>
                      ))}
                    </tr>
                  ))}
                </tbody>
              </table>
            </Scroller>
          );
        }}
      </Loaded>
    </Card>
  );
}
