"use client";

import { useQuery } from "@tanstack/react-query";

import { profileQuery } from "@/api/queries";
import type { Profile } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { RowPreview } from "@/dataset/rows";
import { setParams, useChoice } from "@/lib/address";
import { count, number, percent } from "@/lib/format";
import { Button } from "@/ui/button";
import { type Figure, Figures } from "@/ui/card";
import { Choices } from "@/ui/choices";
import { Loaded, Notice } from "@/ui/states";

import { Associations } from "./associations";
import { Columns } from "./columns";
import { withFieldNames } from "./read-options";
import { ReadingView } from "./reading";

const Rows = ({ profile }: { profile: Profile }) => (
  <RowPreview title="Rows as they were read" stage="as_read" total={profile.row_count} />
);

const VIEWS = {
  columns: { label: "Columns", View: Columns },
  associations: { label: "Associations", View: Associations },
  rows: { label: "Rows", View: Rows },
  reading: { label: "Reading", View: ReadingView },
};

export function ProfilePage() {
  const { id, warnings } = useDataset();
  const view = useChoice("view", VIEWS);
  const { View } = VIEWS[view];
  const review = view !== "reading" && (
    <Button onClick={() => setParams({ view: "reading" })}>Read it differently</Button>
  );
  return (
    <Loaded query={useQuery(profileQuery(id))}>
      {(profile) => (
        <>
          {!!warnings.length && (
            <Notice tone="warning" action={review}>
              <ul className="space-y-1">
                {warnings.map((warning) => (
                  <li key={warning}>{withFieldNames(warning)}</li>
                ))}
              </ul>
            </Notice>
          )}
          <Figures figures={headlines(profile)} />
          <Choices label="View" param="view" value={view} choices={VIEWS} />
          <View profile={profile} />
        </>
      )}
    </Loaded>
  );
}

function headlines({ row_count, column_count, duplicate_rows, schema_summary: columns, alerts }: Profile): Figure[] {
  const missing = columns.reduce((sum, column) => sum + column.nulls, 0);
  const measures = columns.filter((column) => column.role === "measure").length;
  const concerned = new Set(alerts.flatMap((alert) => alert.column ?? [])).size;
  return [
    {
      label: "Rows",
      value: number(row_count),
      note: duplicate_rows ? count(duplicate_rows, "duplicate") : "No duplicates",
    },
    { label: "Columns", value: number(column_count), note: count(measures, "measure") },
    { label: "Missing cells", value: percent(missing, row_count * column_count), note: count(missing, "cell") },
    { label: "Alerts", value: number(alerts.length), note: `In ${count(concerned, "column")}` },
  ];
}
