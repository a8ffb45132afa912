import clsx from "clsx";
import { Play } from "lucide-react";
import { useId, useState } from "react";
import Editor from "react-simple-code-editor";

import { api, body } from "@/api/client";
import { ofRun } from "@/api/queries";
import { Button } from "@/ui/button";
import { CODE, Python } from "@/ui/code";
import { Failure } from "@/ui/states";

import { useStart } from "./start";

// By run. An editor can leave the page without being asked to, as when new findings push its card on.
const drafts = new Map<string, string>();

export function ScriptEditor({ run, code }: { run: string; code: string }) {
  const field = useId();
  const [draft, show] = useState(drafts.get(run) ?? code);
  const setDraft = (text: string) => {
    drafts.set(run, text);
    show(text);
  };
  const start = useStart(
    async (id) => [
      await body(api.POST("/datasets/{dataset_id}/runs/{run_id}/script", { ...ofRun(id, run), body: { code: draft } })),
    ],
    { hasForm: true },
  );
  return (
    <div className="space-y-3">
      <label htmlFor={field} className="mb-1 block text-xs font-medium text-muted">
        Script, with the table as <code>df</code>
      </label>
      <Editor
        textareaId={field}
        value={draft}
        onValueChange={setDraft}
        highlight={(text) => <Python code={text} />}
        padding={12}
        ignoreTabKey
        className={clsx(CODE, "rounded-md border border-edge bg-page")}
        textareaClassName="-outline-offset-1!"
      />
      <Failure error={start.error} />
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <Button
          look="primary"
          icon={Play}
          busy={start.isPending}
          disabled={!draft.trim()}
          onClick={() => start.mutate()}
        >
          Run this script
        </Button>
        {draft !== code && <Button onClick={() => setDraft(code)}>Undo my changes</Button>}
        <p className="text-[13px] text-muted">It runs in the sandbox, and its result is marked unchecked.</p>
      </div>
    </div>
  );
}
