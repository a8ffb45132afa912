import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { SquarePen, Trash2, X } from "lucide-react";
import Link from "next/link";

import { conversationsQuery, ofConversation, transcriptQuery } from "@/api/chat";
import { api } from "@/api/client";
import { useDeletion } from "@/api/deletion";
import type { Conversation } from "@/api/schema";
import { setParams } from "@/lib/address";
import { moment } from "@/lib/format";
import { ButtonLink, IconButton } from "@/ui/button";
import { Confirm } from "@/ui/dialog";
import { Loaded } from "@/ui/states";

export const UNTITLED = "New conversation";

interface Props {
  current: string;
  onLeave: () => void;
}

/** On a narrow screen it stands in the conversation's place, and only while `isShown`. */
export const Conversations = ({ isShown, ...props }: Props & { isShown: boolean }) => (
  <nav
    aria-label="Conversations"
    className={clsx(
      "flex shrink-0 flex-col bg-surface md:w-68 md:border-r",
      isShown ? "max-md:w-full" : "max-md:hidden",
    )}
  >
    <div className="flex h-12 shrink-0 items-center gap-2 border-b px-3">
      <ButtonLink href="/chat/" icon={SquarePen} className="flex-1" onClick={props.onLeave}>
        New conversation
      </ButtonLink>
      {isShown && (
        <IconButton autoFocus label="Close the list" icon={X} className="md:hidden" onClick={props.onLeave} />
      )}
    </div>
    <Loaded query={useQuery(conversationsQuery)}>
      {(all) =>
        all.length ? (
          <ul className="space-y-0.5 overflow-y-auto p-2">
            {all.map((conversation) => (
              <Row key={conversation.id} conversation={conversation} {...props} />
            ))}
          </ul>
        ) : (
          <p className="p-4 text-center text-[13px] text-muted">Your conversations are kept here.</p>
        )
      }
    </Loaded>
  </nav>
);

function Row({ conversation: { id, title, updated_at }, current, onLeave }: Props & { conversation: Conversation }) {
  const name = title || UNTITLED;
  const remove = useDeletion({
    request: () => api.DELETE("/conversations/{conversation_id}", ofConversation(id)),
    ends: transcriptQuery(id).queryKey,
    outdates: conversationsQuery.queryKey,
  });
  return (
    <li className={clsx("group flex items-center rounded-md pr-1", id === current ? "bg-wash" : "hover:bg-page")}>
      <Link
        href={`/chat/?id=${id}`}
        prefetch={false}
        aria-current={id === current ? "page" : undefined}
        className="min-w-0 flex-1 rounded-md px-2.5 py-2 -outline-offset-2!"
        onClick={onLeave}
      >
        <span className="block truncate text-[13px] font-medium">{name}</span>
        <span className="block text-xs text-muted">{moment(updated_at)}</span>
      </Link>
      <Confirm
        trigger={
          <IconButton
            label={`Delete ${name}`}
            icon={Trash2}
            busy={remove.isPending}
            className="md:pointer-fine:not-group-hover:not-group-focus-within:opacity-0"
          />
        }
        title="Delete this conversation?"
        verb="Delete"
        onConfirm={() => {
          if (id === current) setParams({ id: "" });
          remove.mutate();
        }}
      >
        “{name}” goes, with the memories that were only for it. What it added to your workspace stays.
      </Confirm>
    </li>
  );
}
