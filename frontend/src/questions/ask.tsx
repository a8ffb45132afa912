import { CornerDownLeft } from "lucide-react";

import { api, body } from "@/api/client";
import { ofDataset } from "@/api/queries";
import { useStart } from "@/runs/start";
import { Button } from "@/ui/button";
import { Field, Form, Input } from "@/ui/fields";
import { Failure } from "@/ui/states";

export async function addQuestion(id: string, question_text: string) {
  const request = { question_text, fields: [], run: false, wait: true };
  return body(api.POST("/datasets/{dataset_id}/questions", { ...ofDataset(id), body: request }));
}

export const runQuestions = (id: string, rq_ids: string[], use_rag?: boolean) =>
  body(api.POST("/datasets/{dataset_id}/runs", { ...ofDataset(id), body: { rq_ids, use_rag } }));

/** Adds a question, runs it and shows the run. */
export function AskForm({ label, hint, defaultValue }: { label: string; hint: string; defaultValue?: string }) {
  const ask = useStart(
    async (id, text: string) =>
      runQuestions(
        id,
        (await addQuestion(id, text)).map((question) => question.id),
      ),
    { hasForm: true },
  );
  return (
    <Form className="space-y-2" onSubmit={(text) => ask.mutate(text("question"))}>
      <div className="flex items-end gap-2">
        <Field label={label} className="flex-1">
          <Input name="question" required autoComplete="off" defaultValue={defaultValue} />
        </Field>
        <Button type="submit" look="primary" icon={CornerDownLeft} busy={ask.isPending}>
          Ask
        </Button>
      </div>
      <p className="text-xs text-muted">{hint}</p>
      <Failure error={ask.error} />
    </Form>
  );
}
