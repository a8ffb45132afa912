"use client";

import { useQuery } from "@tanstack/react-query";
import { MessageCircleQuestion, Play } from "lucide-react";
import { type ReactNode, useState } from "react";

import { proposalCallsQuery, questionsQuery, runsQuery } from "@/api/queries";
import type { Question, Run } from "@/api/schema";
import { useDataset } from "@/dataset/current";
import { useRecall } from "@/dataset/recall";
import { usePaging } from "@/lib/address";
import { count } from "@/lib/format";
import { ModelCalls } from "@/runs/calls";
import { useStart } from "@/runs/start";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { Pager } from "@/ui/paging";
import { Empty, Loaded } from "@/ui/states";

import { Propose } from "./propose";
import { Recall } from "./recall";
import { runQuestions } from "./requests";
import { QuestionRow } from "./row";

const PER_PAGE = 25;
const SECTIONS = {
  eda: { title: "Exploration", hint: "EDA: what the table shows." },
  preprocessing: { title: "Preprocessing", hint: "What to know or repair before you trust it." },
};

export function QuestionsPage() {
  const { id } = useDataset();
  const questions = useQuery(questionsQuery(id));
  const runs = useQuery(runsQuery(id));
  const calls = useQuery(proposalCallsQuery(id));
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_22rem]">
      <div className="min-w-0 space-y-4">
        <Propose usesRecall={useRecall(id).isOn} />
        <Loaded query={questions}>
          {(all) => (
            <Loaded query={runs}>{(ran) => (all.length ? <Choice questions={all} runs={ran} /> : <NoneYet />)}</Loaded>
          )}
        </Loaded>
      </div>
      <div className="min-w-0 space-y-4">
        <Recall />
        {!!calls.data?.length && <ModelCalls calls={calls} />}
      </div>
    </div>
  );
}

function Choice({ questions, runs }: { questions: Question[]; runs: Run[] }) {
  const { isOn } = useRecall(useDataset().id);
  const start = useStart((id, ids: string[]) => runQuestions(id, ids, isOn));
  // Until the user says otherwise, the questions that have never run are chosen.
  const [said, setSaid] = useState<Record<string, boolean>>({});
  // An edited question has not been answered by the runs of its old words.
  const latest = new Map(runs.map((run) => [run.rq_id + run.question_text, run]));
  const runOf = (question: Question) => latest.get(question.id + question.question_text);
  const isChosen = (question: Question) => said[question.id] ?? !runOf(question);
  const chosen = questions.filter(isChosen).map((question) => question.id);
  const isAll = chosen.length === questions.length;

  const row = (question: Question) => (
    <QuestionRow
      key={question.id}
      question={question}
      run={runOf(question)}
      isChosen={isChosen(question)}
      onChoose={(is) => setSaid({ ...said, [question.id]: is })}
    />
  );
  return (
    <>
      <div className="sticky top-0 z-10 -mt-2 mb-2 flex items-center justify-between gap-2 bg-page py-2">
        <Button look="quiet" onClick={() => setSaid(Object.fromEntries(questions.map(({ id }) => [id, !isAll])))}>
          {isAll ? "Choose none" : "Choose all"}
        </Button>
        <Button
          look="primary"
          icon={Play}
          disabled={!chosen.length}
          busy={start.isPending}
          onClick={() => start.mutate(chosen)}
        >
          {chosen.length ? `Run ${count(chosen.length, "question")}` : "Run"}
        </Button>
      </div>
      {(["eda", "preprocessing"] as const).map((category) => (
        <Section
          key={category}
          category={category}
          rows={questions.filter((each) => each.category === category).map(row)}
        />
      ))}
    </>
  );
}

function Section({ category, rows }: { category: Question["category"]; rows: ReactNode[] }) {
  const paging = usePaging(rows.length, PER_PAGE, category);
  if (!rows.length) return null;
  return (
    <Card {...SECTIONS[category]}>
      <ul className="divide-y">{rows.slice(paging.start, paging.end)}</ul>
      <Pager paging={paging} noun="Questions" className="border-t px-2 py-1.5" />
    </Card>
  );
}

const NoneYet = () => (
  <Card>
    <Empty icon={MessageCircleQuestion} title="No questions yet">
      Let DataMind propose some from what it sees in the table, or add your own.
    </Empty>
  </Card>
);
