import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Brain, Plus } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";

import { showsOwnError } from "@/api/cache";
import { api } from "@/api/client";
import type { Remembered } from "@/api/schema";
import { callTool, memoriesQuery } from "@/api/workspace";
import { useSearch } from "@/lib/address";
import { moment } from "@/lib/format";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { Field, Form, Input, SearchField, Select } from "@/ui/fields";
import { Empty, Failure, Loaded, NoMatch } from "@/ui/states";

import { Delete, PagedList } from "./parts";

const SCOPES = { profile: "This profile", global: "Every profile", session: "One conversation" };

export function Memories() {
  const search = useSearch();
  return (
    <Card
      title="Memories"
      hint="Your definitions, facts and preferences."
      actions={<SearchField label="Search memories" search={search} />}
    >
      <Add />
      <Loaded query={useQuery(memoriesQuery)}>
        {(all) => {
          const found = all.filter(({ text }) => search.matches(text));
          if (!all.length) {
            return (
              <Empty icon={Brain} title="No memories yet">
                Add one above, or say “Remember that …” in the chat.
              </Empty>
            );
          }
          if (!found.length) return <NoMatch noun="memory" />;
          return (
            <PagedList items={found} noun="Memories">
              {(memory) => <Row key={memory.id} memory={memory} />}
            </PagedList>
          );
        }}
      </Loaded>
    </Card>
  );
}

function Add() {
  const cache = useQueryClient();
  const [text, setText] = useState("");
  const save = useMutation({
    ...showsOwnError,
    mutationFn: (scope: string) => callTool<{ changed: boolean; summary: string }>("memory_save", { text, scope }),
    onSuccess: async ({ changed, summary }) => {
      setText("");
      if (!changed) toast(summary);
      await cache.invalidateQueries(memoriesQuery);
    },
  });
  return (
    <Form className="flex flex-wrap items-end gap-2 border-b p-4" onSubmit={(field) => save.mutate(field("scope"))}>
      <Field label="New memory" className="flex-[100] basis-72">
        <Input
          required
          pattern=".*\S.*"
          placeholder="Revenue means amount minus refund."
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <Field label="Holds for" className="flex-1 basis-36">
        <Select name="scope">
          <option value="profile">{SCOPES.profile}</option>
          <option value="global">{SCOPES.global}</option>
        </Select>
      </Field>
      <Button type="submit" look="primary" icon={Plus} busy={save.isPending}>
        Remember
      </Button>
      <Failure error={save.error} className="w-full" />
    </Form>
  );
}

const Row = ({ memory: { id, text, scope, created_at } }: { memory: Remembered }) => (
  <li className="flex items-center gap-2 py-3 pr-2 pl-4">
    <div className="min-w-0 flex-1">
      <p>{text}</p>
      <p className="mt-1 flex items-center gap-2 text-[13px] text-muted">
        <Badge tone={scope === "global" ? "accent" : "neutral"}>{SCOPES[scope]}</Badge> {moment(created_at)}
      </p>
    </div>
    <Delete
      name={text}
      title="Delete this memory?"
      request={() => api.DELETE("/memories/{memory_id}", { params: { path: { memory_id: id } } })}
    >
      “{text}” is forgotten{scope === "global" && " in every profile"}.
    </Delete>
  </li>
);
