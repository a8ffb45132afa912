"use client";

import { noop, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import clsx from "clsx";
import { MessageSquareOff, PanelLeft } from "lucide-react";
import { useState } from "react";
import { useDropzone } from "react-dropzone";

import { showsOwnError } from "@/api/cache";
import { conversationsQuery, ofConversation, sendMessage, transcriptQuery } from "@/api/chat";
import { api, type ApiError, body } from "@/api/client";
import { setParams, useParam } from "@/lib/address";
import { BELOW_HEADER } from "@/shell/header";
import { Button, ButtonLink } from "@/ui/button";
import { Title } from "@/ui/page";
import { Empty, Failure, Loaded } from "@/ui/states";
import { DropCover, SentFiles } from "@/workspace/drop";
import { useFiles } from "@/workspace/files";

import { Composer } from "./composer";
import { Conversations, UNTITLED } from "./conversations";
import { Thread } from "./thread";
import { Welcome } from "./welcome";

export function ChatPage() {
  const id = useParam("id");
  const transcript = useQuery({ ...transcriptQuery(id), enabled: !!id });
  const [showsList, setShowsList] = useState(false);
  const { files, send: addFiles, dismissEnded } = useFiles();
  const zone = useDropzone({ onDrop: addFiles, noClick: true, noKeyboard: true });
  const send = useSend(id);
  const stop = useMutation({ mutationFn: () => api.POST("/conversations/{conversation_id}/stop", ofConversation(id)) });

  const { title, answering, turns } = transcript.data ?? {};
  const heading = title || answering || (id && !transcript.data ? "Chat" : UNTITLED);
  const isGone = (transcript.error as ApiError | null)?.status === 404;
  const ask = (text: string, onSent?: () => void) =>
    send.mutate(text, {
      onSuccess() {
        dismissEnded();
        onSent?.();
      },
    });

  return (
    <div {...zone.getRootProps()} className={clsx("relative flex min-h-80", BELOW_HEADER)}>
      <Title parts={transcript.data ? [heading, "Chat"] : ["Chat"]} />
      <input {...zone.getInputProps()} aria-label="Files to add" />
      {zone.isDragActive && (
        <DropCover title="Drop to add to your workspace">
          A table becomes a dataset. Markdown, text and PDF become documents.
        </DropCover>
      )}
      <Conversations current={id} isShown={showsList} onLeave={() => setShowsList(false)} />
      <div className={clsx("flex min-w-0 flex-1 flex-col", showsList && "max-md:hidden")}>
        <div className="flex h-12 shrink-0 items-center justify-between gap-3 border-b px-4 sm:px-6">
          <h1 className="truncate font-semibold">{heading}</h1>
          <Button icon={PanelLeft} className="md:hidden" onClick={() => setShowsList(true)}>
            Conversations
          </Button>
        </div>
        <div className="min-h-0 flex-1">
          {isGone ? (
            <Empty
              icon={MessageSquareOff}
              title="There is no such conversation"
              action={<ButtonLink href="/chat/">Start a new one</ButtonLink>}
            >
              It may have been deleted.
            </Empty>
          ) : !id || (turns?.length === 0 && !answering) ? (
            <Welcome onAsk={(text) => !send.isPending && ask(text)} />
          ) : (
            <Loaded query={transcript}>{(found) => <Thread key={id} transcript={found} />}</Loaded>
          )}
        </div>
        <div className={clsx("mx-auto w-full max-w-3xl space-y-2 px-4 pt-2 pb-3", isGone && "hidden")}>
          <SentFiles files={files} className="max-h-40 overflow-y-auto" />
          <Failure error={send.error} />
          <Composer
            isSending={send.isPending}
            onSend={ask}
            onAttach={zone.open}
            onStop={answering ? () => stop.mutate() : undefined}
          />
        </div>
      </div>
    </div>
  );
}

/** A conversation is stored with its first message, so that looking at the page leaves nothing behind. */
function useSend(current: string) {
  const cache = useQueryClient();
  return useMutation({
    ...showsOwnError,
    async mutationFn(text: string) {
      const id = current || (await body(api.POST("/conversations"))).id;
      try {
        await sendMessage(id, text);
      } finally {
        // Also after a refusal: another tab may have sent a message, which then shows here.
        await cache.cancelQueries(transcriptQuery(id));
        await cache.query(transcriptQuery(id)).catch(noop);
        void cache.invalidateQueries(conversationsQuery);
        if (!current && location.pathname.endsWith("/chat/")) setParams({ id });
      }
    },
  });
}
