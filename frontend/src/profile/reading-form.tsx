import { useMutation, useQueryClient } from "@tanstack/react-query";

import { showsOwnError } from "@/api/cache";
import { api, body } from "@/api/client";
import { datasetQuery, ofDataset } from "@/api/queries";
import type { ReadOptions } from "@/api/schema";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { Field, Form, Input, Lines, Select } from "@/ui/fields";
import { Notice } from "@/ui/states";

import { asText, CONTROLS, fromText, type Option, withFieldNames } from "./read-options";

const OPTIONS = Object.keys(CONTROLS) as Option[];

export function ReadingForm({ id, options }: { id: string; options: Partial<ReadOptions> }) {
  const cache = useQueryClient();
  const read = useMutation({
    ...showsOwnError,
    mutationFn: (wanted: ReadOptions) =>
      body(api.POST("/datasets/{dataset_id}/read", { ...ofDataset(id), body: wanted })),
    onSuccess: () => cache.invalidateQueries(datasetQuery(id)),
  });
  return (
    <Card title="Read it differently" hint="DataMind decides whatever you leave empty.">
      <Form
        className="space-y-4 p-4"
        onSubmit={(text) =>
          read.mutate(Object.fromEntries(OPTIONS.map((name) => [name, fromText(name, text(name))])) as ReadOptions)
        }
      >
        <div className="grid gap-4 sm:grid-cols-3">
          {OPTIONS.map((name) => (
            <Field key={name} label={CONTROLS[name].label} hint={CONTROLS[name].hint}>
              <Control name={name} defaultValue={asText(name, options[name])} />
            </Field>
          ))}
        </div>
        {read.error && <Notice tone="danger">{withFieldNames(read.error.message)}</Notice>}
        <Button type="submit" look="primary" busy={read.isPending}>
          Read again
        </Button>
      </Form>
    </Card>
  );
}

function Control(props: { name: Option; defaultValue: string }) {
  const { kind, choices = {} } = CONTROLS[props.name];
  if (kind === "lines") return <Lines spellCheck={false} {...props} />;
  if (kind === "number") return <Input type="number" min={0} placeholder="Automatic" {...props} />;
  if (kind === "text") return <Input spellCheck={false} autoCapitalize="none" placeholder="Automatic" {...props} />;
  return (
    <Select {...props}>
      <option value="">Automatic</option>
      {Object.keys(choices).map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </Select>
  );
}
