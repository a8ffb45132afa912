"use client";

import { useQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";

import { experimentsQuery } from "@/api/queries";
import type { Experiment } from "@/api/schema";
import { setParams, useParam } from "@/lib/address";
import { count, moment } from "@/lib/format";
import { Card, Terms } from "@/ui/card";
import { Field, Select } from "@/ui/fields";
import { Page } from "@/ui/page";
import { Empty, Loaded, Notice } from "@/ui/states";

import { Comparison } from "./comparison";

const KINDS: Record<string, string> = { rag: "Recall against no recall", models: "Models", strategies: "Strategies" };

const nameOf = ({ kind, tables, recorded_at }: Experiment) =>
  [KINDS[kind] ?? kind, count(tables.length, "table"), moment(recorded_at)].join(" · ");

export function Experiments() {
  const chosen = useParam("experiment");
  return (
    <Page title="Experiments" hint="The same tables analysed under two conditions, and the paired differences.">
      <Loaded query={useQuery(experimentsQuery)}>
        {(all) => {
          const shown = all.find((each) => each.id === chosen) ?? all[0];
          if (!shown) return <NoneYet />;
          return (
            <>
              <Field label="Experiment" className="max-w-lg">
                <Select value={shown.id} onChange={(event) => setParams({ experiment: event.target.value })}>
                  {all.map((each) => (
                    <option key={each.id} value={each.id}>
                      {nameOf(each)}
                    </option>
                  ))}
                </Select>
              </Field>
              <Results experiment={shown} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Results({
  experiment: { finished, cautions, comparisons, primary, tables, page },
}: {
  experiment: Experiment;
}) {
  const terms = [
    { name: "Tables", meaning: tables.join(", ") },
    { name: "Files", meaning: <code className="text-xs">{page}</code> },
  ];
  return (
    <>
      {!finished && <Notice tone="warning">It has not finished. Give the same command again to go on.</Notice>}
      {!!cautions.length && (
        <Notice tone="warning">
          <ul className="space-y-1">
            {cautions.map((caution) => (
              <li key={caution}>{caution}</li>
            ))}
          </ul>
        </Notice>
      )}
      {comparisons.map((comparison) => (
        <Comparison key={comparison.other} comparison={comparison} primary={primary} />
      ))}
      <Terms terms={terms} />
    </>
  );
}

const NoneYet = () => (
  <Card>
    <Empty icon={FlaskConical} title="No experiments yet">
      To learn whether recall helps on your tables, give this command a folder of them. Its results show here.
      <code className="mt-3 block rounded-md border bg-page px-3 py-2 text-[13px] text-ink">
        datamind experiment rag FOLDER
      </code>
    </Empty>
  </Card>
);
