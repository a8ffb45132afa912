"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { BookOpen, Copy, ShieldAlert, ShieldCheck } from "lucide-react";
import { toast } from "sonner";

import { protectionsQuery, statusQuery } from "@/api/queries";
import type { ModelStatus, Status } from "@/api/schema";
import { readToken } from "@/api/session";
import { count } from "@/lib/format";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card, Terms } from "@/ui/card";
import { Page } from "@/ui/page";
import { Working } from "@/ui/progress";
import { Loaded, Notice } from "@/ui/states";

import { hasModel, isHosted, ModelBadge } from "./model";

export function StatusPage() {
  return (
    <Page title="Status" hint="What runs, what it may do, and where your data goes.">
      <Loaded query={useQuery({ ...statusQuery, refetchOnMount: "always" })}>
        {(status) => (
          <div className="grid items-start gap-4 lg:grid-cols-2">
            <div className="min-w-0 space-y-4">
              <Model model={status.model} />
              <Privacy status={status} />
              <Api version={status.version} />
            </div>
            <Sandbox />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Model({ model }: { model: ModelStatus }) {
  const { state, activity, error, choices } = model;
  return (
    <Card title="Model" actions={<ModelBadge model={model} />}>
      <div className="space-y-3 p-4">
        {choices.map(({ spec, reason }) => (
          <div key={spec}>
            <code className="font-medium">{spec}</code>
            <p className="mt-0.5 text-[13px] text-muted first-letter:uppercase">{reason}</p>
          </div>
        ))}
        {state === "starting" && <Working activity={activity ?? { text: "Starting", done: null, total: null }} />}
        {error && <Notice tone="danger">{error} The next question tries it again.</Notice>}
        <p className="text-[13px] text-muted">
          To use another, start DataMind with <code className="whitespace-nowrap text-ink">serve --model SPEC</code>.
        </p>
      </div>
    </Card>
  );
}

function Privacy({ status: { model, hosted_embedder, sample_rows, recall } }: { status: Status }) {
  const seen = sample_rows
    ? `Your questions, column names, ranges, common labels, results and ${count(sample_rows, "sample row")}.`
    : "Your questions, column names, ranges, category labels and results, but no rows.";
  const terms = [
    { name: "A model sees", meaning: hasModel(model) ? `${seen} Each run lists exactly what was sent.` : "Nothing." },
    ...(hasModel(model)
      ? [{ name: "In a chat", meaning: "It also sees your messages, and what the tools find." }]
      : []),
    { name: "Scripts", meaning: "Run on this machine, in the sandbox." },
    { name: "Recall", meaning: recall ? "On. Its index is in your data folder." : "Off." },
  ];
  return (
    <Card title="Your data">
      <div className="space-y-3 p-4">
        {!model.choices.length ? (
          <Notice>The server has not chosen its model yet.</Notice>
        ) : isHosted(model) ? (
          <Notice tone="warning" title="Prompts leave this machine">
            They go to the hosted model that you chose.{!hosted_embedder && " Your files stay here."}
          </Notice>
        ) : (
          !hosted_embedder && (
            <Notice tone="accent" title="This server keeps your data on this machine">
              It uses the network only to download a model, or to reach a table or a database that you ask for.
            </Notice>
          )
        )}
        {hosted_embedder && (
          <Notice tone="warning" title="Text leaves this machine to be indexed">
            Documents, memories, the descriptions of skills, and what you ask or search for go to{" "}
            <code>{hosted_embedder}</code>, the hosted embedder that you chose.
          </Notice>
        )}
        <Terms terms={terms} />
      </div>
    </Card>
  );
}

function Sandbox() {
  const protections = useQuery(protectionsQuery);
  const holding = protections.data?.filter((each) => each.holds).length;
  const total = protections.data?.length;
  const tally = !!total && (
    <Badge tone={holding === total ? "accent" : "warning"}>{`${holding ?? 0} of ${total} hold`}</Badge>
  );
  return (
    <Card title="Sandbox" hint="Each protection is tried with a script that attempts to get past it." actions={tally}>
      <Loaded query={protections}>
        {(all) => (
          <ul className="divide-y">
            {all.map(({ name, holds, detail, fix }) => (
              <li key={name} className="flex gap-3 px-4 py-2.5">
                {holds ? (
                  <ShieldCheck role="img" aria-label="Holds" className="mt-0.5 text-accent" />
                ) : (
                  <ShieldAlert role="img" aria-label="Does not hold" className="mt-0.5 text-warning" />
                )}
                <div className="min-w-0 text-[13px] *:first-letter:uppercase">
                  <p className="font-medium">{name}</p>
                  <p className="text-muted">{detail}</p>
                  {!holds && fix && <p className="mt-1 text-warning">{fix}</p>}
                </div>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}

function Api({ version }: { version: string }) {
  const copy = useMutation({
    mutationFn: () => navigator.clipboard.writeText(readToken() ?? ""),
    onSuccess: () => toast("The token is on your clipboard. It expires with this login."),
  });
  return (
    <Card title="API" hint={`DataMind ${version}. A program can do all that this dashboard does.`}>
      <div className="flex flex-wrap items-center gap-4 p-4">
        <Button icon={Copy} onClick={() => copy.mutate()}>
          Copy a token
        </Button>
        <a href="/docs" className="flex items-center gap-1.5 link text-[13px]">
          <BookOpen /> API reference
        </a>
      </div>
    </Card>
  );
}
