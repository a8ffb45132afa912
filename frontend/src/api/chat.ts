// Conversations, and the stream of the message that is being answered.
import { queryOptions } from "@tanstack/react-query";
import { EventSourceParserStream } from "eventsource-parser/stream";

import { allPages, api, body, unreachable } from "./client";
import type {
  AnswerEvent,
  ApprovalEvent,
  DiscardEvent,
  StepEvent,
  TokenEvent,
  ToolStep,
  Transcript,
  Turn,
} from "./schema";
import { wholeWorkspace } from "./workspace";

type ChatEvent = StepEvent | TokenEvent | DiscardEvent | ApprovalEvent | AnswerEvent;

/** A turn as far as it has come. */
export interface Unfinished {
  steps: ToolStep[];
  draft: string;
  approval?: ApprovalEvent;
  turn?: Turn;
}

export const JUST_STARTED: Unfinished = { steps: [], draft: "" };

export const ofConversation = (conversation_id: string) => ({ params: { path: { conversation_id } } });

// The command line adds to conversations too, and no event tells of that.
export const conversationsQuery = queryOptions({
  queryKey: ["conversations"],
  queryFn: () => allPages((query) => api.GET("/conversations", { params: { query } })),
  staleTime: 0,
});

export const transcriptQuery = (id: string) =>
  queryOptions({
    queryKey: ["conversation", id],
    queryFn: () => body(api.GET("/conversations/{conversation_id}", ofConversation(id))),
    staleTime: 0,
  });

/** The turn goes on without this stream. `answeringQuery` follows it, in the same way as after a reload. */
export async function sendMessage(id: string, text: string) {
  const stream = await body(
    api.POST("/conversations/{conversation_id}/messages", { ...ofConversation(id), body: { text }, parseAs: "stream" }),
  );
  await stream?.cancel();
}

function advance(state: Unfinished, event: ChatEvent): Unfinished {
  switch (event.type) {
    case "tool":
      return { draft: state.draft, steps: state.steps.toSpliced(event.place, 1, event.step) };
    case "token":
      return { ...state, draft: state.draft + event.text };
    case "discard":
      return { ...state, draft: "" };
    case "approval":
      return { ...state, approval: event };
    case "answer":
      return { ...state, turn: event.turn };
  }
}

/** Through `fetch`, since `EventSource` cannot send a token. */
async function* eventsOf(id: string, signal: AbortSignal) {
  const bytes = await body(
    api.GET("/conversations/{conversation_id}/events", { ...ofConversation(id), parseAs: "stream", signal }),
  );
  const reader = bytes?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  for (;;) {
    const next = await reader?.read().catch(() => Promise.reject(unreachable()));
    if (!next?.value) return;
    yield JSON.parse(next.value.data) as ChatEvent;
  }
}

/** Its data grows with each event. The stream starts from the turn's first event, so trying again loses nothing. */
export const answeringQuery = ({ id, turns, answering }: Transcript) =>
  queryOptions({
    queryKey: ["answering", id, turns.length, answering],
    enabled: answering !== null,
    gcTime: 0,
    // An observer that comes back, as after a new login, has to rejoin.
    staleTime: 0,
    refetchOnWindowFocus: false,
    async queryFn({ client, queryKey, signal }) {
      let state = JUST_STARTED;
      for await (const event of eventsOf(id, signal)) client.setQueryData(queryKey, (state = advance(state, event)));
      void client.invalidateQueries(conversationsQuery);
      void client.invalidateQueries(wholeWorkspace);
      await client.invalidateQueries(transcriptQuery(id));
      return state;
    },
  });
