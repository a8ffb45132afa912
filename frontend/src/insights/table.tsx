import clsx from "clsx";

import type { Table } from "@/api/schema";
import { aligned, cell, number, precise } from "@/lib/format";
import { Scroller } from "@/ui/scroller";

export function ResultTable({ table: { columns, rows, total_rows } }: { table: Table }) {
  // The first column names the row. A number there is a year or a code.
  const formats = columns.map((_, place) => {
    const numbers = rows.map((row) => row[place]).filter((value) => typeof value === "number");
    return place && numbers.length ? aligned(numbers) : null;
  });
  return (
    <div className="min-w-0">
      <Scroller label="Result table" className="max-h-80 rounded-md border">
        <table className="data-table **:[td,th]:py-1.5">
          <thead className="sticky top-0 bg-surface">
            <tr>
              {columns.map((name, place) => (
                <th key={place} className={clsx(formats[place] && "number")}>
                  {name || <span className="sr-only">Row</span>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, line) => (
              <tr key={line}>
                {row.map((value, place) =>
                  typeof value === "number" && formats[place] ? (
                    <td key={place} className="number" title={precise(value)}>
                      {formats[place](value)}
                    </td>
                  ) : (
                    <td key={place} className={clsx("whitespace-nowrap", formats[place] && "number")}>
                      {cell(value)}
                    </td>
                  ),
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {total_rows > rows.length && (
        <p className="mt-1 text-xs text-muted">
          The first {number(rows.length)} of {number(total_rows)} rows
        </p>
      )}
    </div>
  );
}
