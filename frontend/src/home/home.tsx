"use client";

import { Page } from "@/ui/page";

import { AddDataset } from "./add";
import { DatasetList } from "./list";

export function Home() {
  return (
    <Page title="Datasets" hint="Add a table, and get checked findings, charts, a report and a cleaned copy.">
      <AddDataset />
      <DatasetList />
    </Page>
  );
}
