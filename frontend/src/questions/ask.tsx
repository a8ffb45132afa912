import { CornerDownLeft } from "lucide-react";

import { useDataset } from "@/dataset/current";
import { useRecall } from "@/dataset/recall";
import { useStart } from "@/runs/start";
import { Button } from "@/ui/button";
import { Field, Form, Input } from "@/ui/fields";
import { Failure } from "@/ui/states";

import { addQuestion, runQuestions } from "./requests";

/** Adds a question, runs it and shows the run. */
export function AskForm({ label, hint, defaultValue }: { label: string; hint: string; defaultValue?: string }) {
  const { isOn } = useRecall(useDataset().id);
  const ask = useStart(
    async (id, text: string) =>
      runQuestions(
        id,
        (await addQuestion(id, text)).map((question) => question.id),
        isOn,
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
