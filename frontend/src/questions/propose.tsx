import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Play, Plus, Sparkles } from "lucide-react";
import { useState } from "react";

import { showsOwnError } from "@/api/cache";
import { api } from "@/api/client";
import { isActive, jobsQuery, ofDataset, questionsQuery } from "@/api/queries";
import type { Question } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { useStart } from "@/runs/start";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { Field, Form, Input } from "@/ui/fields";
import { Failure, Notice } from "@/ui/states";

import { addQuestion, runQuestions } from "./requests";

export function Propose({ usesRecall }: { usesRecall: boolean }) {
  const { id } = useDataset();
  const cache = useQueryClient();
  const isProposing = useQuery(jobsQuery(id)).data?.some((job) => job.kind === "questions" && isActive(job));
  const propose = useMutation({
    ...showsOwnError,
    mutationFn: (wish: { goal: string | null; count: number | null }) =>
      api.POST("/datasets/{dataset_id}/questions", {
        ...ofDataset(id),
        body: { ...wish, use_rag: usesRecall, fields: [], run: false, wait: false },
      }),
    onSuccess: () => cache.invalidateQueries(jobsQuery(id)),
  });
  return (
    <Card className="space-y-4 p-4">
      <Form
        className="flex flex-wrap items-end gap-2"
        onSubmit={(text) => propose.mutate({ goal: text("goal").trim() || null, count: Number(text("count")) || null })}
      >
        <Field label="Goal" className="flex-1 basis-64">
          <Input name="goal" autoComplete="off" placeholder="Optional: what do you want to learn?" />
        </Field>
        <Field label="How many" className="w-20">
          <Input name="count" type="number" min={1} max={100} placeholder="Auto" />
        </Field>
        <Button type="submit" icon={Sparkles} busy={propose.isPending || isProposing} className="sm:w-44">
          Propose questions
        </Button>
        <Failure error={propose.error} className="w-full" />
      </Form>
      <AddOwn usesRecall={usesRecall} />
    </Card>
  );
}

function AddOwn({ usesRecall }: { usesRecall: boolean }) {
  const { id } = useDataset();
  const cache = useQueryClient();
  const [text, setText] = useState("");
  const add = useMutation({
    ...showsOwnError,
    mutationFn: () => addQuestion(id, text),
    onSuccess: () => {
      setText("");
      return cache.invalidateQueries(questionsQuery(id));
    },
  });
  return (
    <Form className="flex flex-wrap items-end gap-2" onSubmit={() => add.mutate()}>
      <Field label="Your own question" className="flex-1 basis-64">
        <Input
          required
          autoComplete="off"
          placeholder="In plain words, naming the columns"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <Button type="submit" icon={Plus} busy={add.isPending} className="sm:w-44">
        Add question
      </Button>
      <Failure error={add.error} className="w-full" />
      <div role="status" className="w-full empty:-mt-2">
        {add.data?.map((question) => (
          <Added key={question.id} question={question} usesRecall={usesRecall} />
        ))}
      </div>
    </Form>
  );
}

/** Its place in the list may be far below, or on another page. */
function Added({ question, usesRecall }: { question: Question; usesRecall: boolean }) {
  const start = useStart((id) => runQuestions(id, [question.id], usesRecall));
  const action = (
    <Button icon={Play} busy={start.isPending} onClick={() => start.mutate()}>
      Run it now
    </Button>
  );
  return (
    <Notice tone="accent" title="Added to the list below" action={action}>
      {question.question_text}
    </Notice>
  );
}
