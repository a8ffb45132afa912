import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import Link from "next/link";
import { useId, useRef, useState } from "react";

import { showsOwnError } from "@/api/cache";
import { api } from "@/api/client";
import { useDeletion } from "@/api/deletion";
import { questionsQuery } from "@/api/queries";
import type { Question, Run } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { RecalledNote } from "@/dataset/recalled";
import { datasetHref } from "@/lib/address";
import { RunBadge } from "@/runs/status";
import { ColumnName } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { Confirm } from "@/ui/dialog";
import { Form, Input } from "@/ui/fields";
import { Failure } from "@/ui/states";

const ORIGINS = { scan: "From the scan", model: "From the model", user: "Your own" };
const COLUMNS_SHOWN = 8;
const ROUTE = "/datasets/{dataset_id}/questions/{rq_id}";
const ofQuestion = (dataset_id: string, rq_id: string) => ({ params: { path: { dataset_id, rq_id } } });

interface Props {
  question: Question;
  run?: Run;
  isChosen: boolean;
  onChoose: (isChosen: boolean) => void;
}

export function QuestionRow({ question, run, isChosen, onChoose }: Props) {
  const { id } = useDataset();
  const box = useId();
  const [isEditing, setEditing] = useState(false);
  const pencil = useRef<HTMLButtonElement>(null);
  const endEditing = () => {
    setEditing(false);
    pencil.current?.focus();
  };
  const { question_text, rationale, target_columns: columns, origin, recalled } = question;
  return (
    <li className="flex gap-3 py-3 pr-2 pl-4">
      <input
        id={box}
        type="checkbox"
        aria-label={question_text}
        checked={isChosen}
        onChange={(event) => onChoose(event.target.checked)}
        className="mt-0.5 size-4 shrink-0 accent-solid"
      />
      <div className="min-w-0 flex-1 space-y-1">
        {isEditing ? (
          <Edit question={question} onDone={endEditing} />
        ) : (
          <label htmlFor={box} className="block cursor-pointer font-medium">
            {question_text}
          </label>
        )}
        {rationale && <p className="text-[13px] text-muted">{rationale}</p>}
        {recalled && <RecalledNote recalled={recalled} />}
        <div className="flex flex-wrap items-center gap-1.5 pt-0.5 text-xs text-muted">
          {run && (
            <Link href={datasetHref("runs", id, { run: run.id })} prefetch={false} className="flex rounded">
              <RunBadge status={run.status} />
            </Link>
          )}
          {columns.slice(0, COLUMNS_SHOWN).map((name) => (
            <ColumnName key={name} name={name} />
          ))}
          {columns.length > COLUMNS_SHOWN && <span>and {columns.length - COLUMNS_SHOWN} more</span>}
          {!recalled && <span className="not-first:ml-1.5">{ORIGINS[origin]}</span>}
        </div>
      </div>
      <div className="-mt-1.5 flex self-start max-sm:flex-col">
        <IconButton
          label={`Edit: ${question_text}`}
          ref={pencil}
          title="Edit"
          icon={Pencil}
          onClick={() => setEditing(!isEditing)}
        />
        <Delete question={question} />
      </div>
    </li>
  );
}

function Edit({ question, onDone }: { question: Question; onDone: () => void }) {
  const { id } = useDataset();
  const cache = useQueryClient();
  const edit = useMutation({
    ...showsOwnError,
    mutationFn: (question_text: string) =>
      api.PATCH(ROUTE, { ...ofQuestion(id, question.id), body: { question_text, fields: question.fields } }),
    onSuccess: () => cache.invalidateQueries(questionsQuery(id)).then(onDone),
  });
  return (
    <Form
      className="flex flex-wrap gap-2 pb-1"
      onSubmit={(text) => edit.mutate(text("question"))}
      onKeyDown={(event) => event.key === "Escape" && onDone()}
    >
      <Input name="question" aria-label="Question" defaultValue={question.question_text} required autoFocus />
      <Button type="submit" look="primary" busy={edit.isPending}>
        Save
      </Button>
      <Button onClick={onDone}>Cancel</Button>
      <Failure error={edit.error} className="w-full" />
    </Form>
  );
}

function Delete({ question }: { question: Question }) {
  const { id } = useDataset();
  const remove = useDeletion({
    request: () => api.DELETE(ROUTE, ofQuestion(id, question.id)),
    outdates: questionsQuery(id).queryKey,
  });
  return (
    <Confirm
      trigger={
        <IconButton label={`Delete: ${question.question_text}`} title="Delete" icon={Trash2} busy={remove.isPending} />
      }
      title="Delete this question?"
      verb="Delete"
      onConfirm={() => remove.mutate()}
    >
      “{question.question_text}” Its runs and findings go with it.
    </Confirm>
  );
}
