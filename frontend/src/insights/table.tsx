import clsx from "clsx";

import type { Grid } from "@/api/schema";
import { Scroller } from "@/ui/scroller";

export const ResultTable = ({ table: { headers, numeric, rows, note } }: { table: Grid }) => (
  <div className="min-w-0">
    <Scroller label="Result table" className="max-h-80 rounded-md border">
      <table className="data-table **:[td,th]:py-1.5">
        <thead className="sticky top-0 bg-surface">
          <tr>
            {headers.map((name, place) => (
              <th key={place} className={clsx(numeric[place] && "text-right")}>
                {name || <span className="sr-only">Row</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, line) => (
            <tr key={line}>
              {row.map((text, place) => (
                <td key={place} className={numeric[place] ? "number" : "whitespace-nowrap"}>
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
    {note && <p className="mt-1 text-xs text-muted">{note}</p>}
  </div>
);
