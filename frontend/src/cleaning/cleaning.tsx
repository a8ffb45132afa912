"use client";

import { useQuery } from "@tanstack/react-query";

import { api } from "@/api/client";
import { comparisonQuery, withQuery } from "@/api/queries";
import { useDataset } from "@/dataset/current";
import { RowPreview } from "@/dataset/rows";
import { StaleNotice } from "@/insights/stale";
import { useChoice } from "@/lib/address";
import { Figures } from "@/ui/card";
import { Choices } from "@/ui/choices";
import { DownloadMenu } from "@/ui/download";
import { Loaded } from "@/ui/states";

import { ChangedColumns, totals } from "./comparison";
import { Recipe } from "./recipe";

const VIEWS = { steps: { label: "Steps" }, rows: { label: "Cleaned rows" } };

export function CleaningPage() {
  const { id } = useDataset();
  const view = useChoice("view", VIEWS);
  return (
    <>
      <StaleNotice />
      <Loaded query={useQuery(comparisonQuery(id))}>
        {(comparison) => (
          <>
            <Figures figures={totals(comparison)} />
            <div className="flex items-center justify-between gap-2">
              <Choices label="View" param="view" value={view} choices={VIEWS} />
              <DownloadMenu
                formats={{
                  csv: ["CSV", "For any program"],
                  xlsx: ["Excel", "A workbook with one sheet"],
                  parquet: ["Parquet", "Keeps every column’s type"],
                }}
                request={(format) =>
                  api.GET("/datasets/{dataset_id}/cleaned", { ...withQuery(id, { format }), parseAs: "blob" })
                }
              />
            </div>
            {view === "rows" ? (
              <RowPreview title="Rows after cleaning" stage="cleaned" total={comparison.after.rows} />
            ) : (
              <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
                <Recipe />
                <ChangedColumns columns={comparison.columns} />
              </div>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
