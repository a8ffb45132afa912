import type { Profile } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { moment } from "@/lib/format";
import { Card, Terms } from "@/ui/card";
import { Notice } from "@/ui/states";

import { withFieldNames } from "./read-options";
import { ReadingForm } from "./reading-form";

export function ReadingView({ profile }: { profile: Profile }) {
  const { id, source, sha256, error, created_at } = useDataset();
  const decisions = profile.reading.notes.map((note) => <li key={note}>{withFieldNames(note)}</li>);
  const terms = [
    {
      name: "Decisions",
      meaning: decisions.length ? <ul className="space-y-1">{decisions}</ul> : "None was needed: it is a plain table.",
    },
    { name: "Source", meaning: source === "upload" ? "Uploaded" : source },
    { name: "Added", meaning: moment(created_at) },
    { name: "SHA-256", meaning: <code className="text-xs">{sha256}</code> },
  ];
  return (
    <>
      <Card title="How the file was read">
        <Terms terms={terms} className="p-4" />
      </Card>
      {error && (
        <Notice tone="danger" title="Reading it again failed, so the earlier reading stays">
          {withFieldNames(error)}
        </Notice>
      )}
      <ReadingForm id={id} options={profile.read_options} />
    </>
  );
}
