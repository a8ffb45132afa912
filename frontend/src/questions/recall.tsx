import { useQuery } from "@tanstack/react-query";

import { recallQuery } from "@/api/queries";
import { useDataset } from "@/dataset/current";
import { useRecall } from "@/dataset/recall";
import { Similarity } from "@/dataset/recalled";
import { count } from "@/lib/format";
import { Card } from "@/ui/card";
import { Disclosure } from "@/ui/disclosure";
import { Switch } from "@/ui/fields";
import { Loaded } from "@/ui/states";

export function Recall() {
  const { isOffered, isOn, set } = useRecall(useDataset().id);
  const toggle = (
    <Switch checked={isOn} disabled={!isOffered} onCheckedChange={set}>
      <span className="text-[13px]">Use recall</span>
    </Switch>
  );
  return (
    <Card title="Similar tables" actions={toggle}>
      {isOn ? (
        <SimilarTables />
      ) : (
        <p className="px-4 py-3 text-[13px] text-muted">
          {isOffered ? "New questions and runs draw on no earlier analysis." : "Recall is off in the settings."}
        </p>
      )}
    </Card>
  );
}

function SimilarTables() {
  return (
    <Loaded query={useQuery(recallQuery(useDataset().id))}>
      {(tables) => (
        <div className="divide-y">
          <p className="px-4 py-3 text-[13px] text-muted">
            {tables.length
              ? "What worked on these is tried here. Their numbers never carry over."
              : "None yet. Once you have analysed a table with similar columns, what worked there is tried here."}
          </p>
          {tables.map(({ dataset, similarity, questions }, place) => (
            <Disclosure
              key={place}
              summary={
                <>
                  <span className="min-w-0 font-medium">{dataset}</span>
                  <Similarity value={similarity} />
                  <span className="text-muted">{count(questions.length, "finding")}</span>
                </>
              }
            >
              <ul className="list-disc space-y-1 pr-4 pb-3 pl-10 text-[13px] text-muted">
                {questions.map((question, line) => (
                  <li key={line}>{question}</li>
                ))}
              </ul>
            </Disclosure>
          ))}
        </div>
      )}
    </Loaded>
  );
}
