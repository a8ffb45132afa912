import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";

import { api, body } from "@/api/client";
import { cleaningQuery, ofDataset } from "@/api/queries";
import type { Cleaning } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { usePaging } from "@/lib/address";
import { Card } from "@/ui/card";
import { Disclosure } from "@/ui/disclosure";
import { Switch } from "@/ui/fields";
import { Pager } from "@/ui/paging";
import { Empty, Loaded } from "@/ui/states";

const PER_PAGE = 25;

export function Recipe() {
  return (
    <Card
      title="Steps"
      hint="Safe repairs start on. Those that need your judgement start off. Your file is never changed."
    >
      <Loaded query={useQuery(cleaningQuery(useDataset().id))}>
        {(cleaning) =>
          cleaning.steps.length ? (
            <Steps cleaning={cleaning} />
          ) : (
            <Empty icon={Sparkles} title="Nothing to clean">
              The profile found nothing that a step would repair.
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

function Steps({ cleaning }: { cleaning: Cleaning }) {
  const { id } = useDataset();
  const cache = useQueryClient();
  const change = useMutation({
    // One at a time and in order, so that the last switch wins.
    scope: { id: `cleaning ${id}` },
    mutationFn: (steps: Cleaning["steps"]) =>
      body(api.PUT("/datasets/{dataset_id}/cleaning", { ...ofDataset(id), body: { steps } })),
    onSuccess: (changed) => cache.setQueryData(cleaningQuery(id).queryKey, changed),
  });
  const steps = change.isPending ? change.variables : cleaning.steps;
  const paging = usePaging(steps.length, PER_PAGE, "steps");
  return (
    <div className="divide-y">
      <ul className="divide-y">
        {[...steps.entries()].slice(paging.start, paging.end).map(([place, step]) => (
          <li key={place} className="px-4 py-3">
            <Switch checked={step.on} onCheckedChange={(on) => change.mutate(steps.with(place, { ...step, on }))}>
              <span className="block font-medium">{cleaning.descriptions[place]}</span>
              <span className="mt-0.5 block text-[13px] text-muted">{step.why}</span>
            </Switch>
          </li>
        ))}
      </ul>
      <Pager paging={paging} noun="Steps" className="px-2 py-1.5" />
      {!!cleaning.cleaning_actions.length && (
        <Disclosure summary={<span className="font-medium">What they did</span>} defaultOpen={steps.length <= PER_PAGE}>
          <ul className="list-disc space-y-1 pr-4 pb-3 pl-10 text-[13px] text-muted">
            {cleaning.cleaning_actions.map((action, place) => (
              <li key={place}>{action}</li>
            ))}
          </ul>
        </Disclosure>
      )}
    </div>
  );
}
