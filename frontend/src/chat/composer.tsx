import { ArrowUp, Paperclip, Square } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";

import { count, number } from "@/lib/format";
import { Button, IconButton } from "@/ui/button";
import { Form } from "@/ui/fields";

const MOST_CHARACTERS = 4000;
// Safari ends a composition before its Enter arrives, and only this key code tells.
const COMPOSING = 229;

interface Props {
  isSending: boolean;
  onSend: (text: string, onSent: () => void) => void;
  onAttach: () => void;
  /** Given while a message is being answered. */
  onStop?: () => void;
}

export function Composer({ isSending, onSend, onAttach, onStop }: Props) {
  const [text, setText] = useState("");
  const field = useRef<HTMLTextAreaElement>(null);
  const length = Array.from(text.trim()).length;
  const canSend = length > 0 && length <= MOST_CHARACTERS;

  function send() {
    field.current?.focus();
    // The text stays until the server has it, and so does whatever was typed meanwhile.
    if (canSend && !isSending && !onStop) onSend(text, () => setText((now) => now.replace(text, "")));
  }

  function onKeyDown(event: KeyboardEvent) {
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    const isComposing = event.nativeEvent.isComposing || event.keyCode === COMPOSING;
    if (event.key !== "Enter" || event.shiftKey || isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <Form
      onSubmit={send}
      className="rounded-xl border border-edge bg-surface shadow-sm -outline-offset-1 outline-accent has-[textarea:focus]:outline-2"
    >
      <textarea
        ref={field}
        aria-label="Message"
        placeholder="Ask about your tables and documents"
        rows={1}
        className="block field-sizing-content max-h-48 w-full resize-none px-3.5 pt-3 pb-1 outline-none! placeholder:text-muted"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="flex items-center gap-3 p-1.5">
        <IconButton label="Attach a table or a document" icon={Paperclip} className="mr-auto" onClick={onAttach} />
        {length > MOST_CHARACTERS ? (
          <p role="alert" className="text-xs text-danger">
            {count(length - MOST_CHARACTERS, "character")} over {number(MOST_CHARACTERS)}. Attach it as a file.
          </p>
        ) : (
          <p className="text-xs text-muted max-sm:hidden">Enter sends, Shift+Enter starts a new line</p>
        )}
        {onStop ? (
          <Button
            key="stop"
            icon={Square}
            onClick={() => {
              field.current?.focus();
              onStop();
            }}
          >
            Stop
          </Button>
        ) : (
          <IconButton type="submit" look="primary" label="Send" icon={ArrowUp} busy={isSending} disabled={!canSend} />
        )}
      </div>
    </Form>
  );
}
