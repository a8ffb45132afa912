import { ChevronRight } from "lucide-react";
import { Collapsible } from "radix-ui";
import type { ReactNode } from "react";

/** Its content is not rendered, and so not fetched, until it is opened. */
export function Disclosure(props: { summary: ReactNode; defaultOpen?: boolean; children: ReactNode }) {
  return (
    <Collapsible.Root defaultOpen={props.defaultOpen}>
      <Collapsible.Trigger className="group flex w-full gap-2 px-4 py-2.5 text-left text-[13px] -outline-offset-2!">
        <ChevronRight className="mt-0.5 text-muted transition-transform group-data-[state=open]:rotate-90" />
        <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-1">{props.summary}</span>
      </Collapsible.Trigger>
      <Collapsible.Content>{props.children}</Collapsible.Content>
    </Collapsible.Root>
  );
}
