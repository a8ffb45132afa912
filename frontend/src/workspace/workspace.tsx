"use client";

import Link from "next/link";

import { useChoice } from "@/lib/address";
import { Page } from "@/ui/page";

import { Documents } from "./documents";
import { Graph } from "./graph";
import { Memories } from "./memories";
import { Skills } from "./skills";
import { type Surface, SURFACES, workspaceHref } from "./surfaces";
import { Tables } from "./tables";

const VIEWS = { documents: Documents, tables: Tables, graph: Graph, skills: Skills, memories: Memories };

export function WorkspacePage() {
  const current = useChoice("surface", SURFACES);
  const View = VIEWS[current];
  return (
    <Page title="Workspace" hint="Everything that the chat and the analyses can draw on.">
      <nav
        aria-label="Workspace"
        className="flex justify-between gap-2 overflow-x-auto border-b sm:justify-start sm:gap-6"
      >
        {(Object.keys(SURFACES) as Surface[]).map((surface) => {
          const { label, icon: Icon } = SURFACES[surface];
          return (
            <Link
              key={surface}
              href={workspaceHref(surface)}
              aria-current={surface === current ? "page" : undefined}
              className="flex items-center gap-1.5 border-b-2 border-transparent py-2.5 text-[13px] font-medium text-muted -outline-offset-2! hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
            >
              <Icon className="max-sm:hidden" /> {label}
            </Link>
          );
        })}
      </nav>
      <View />
    </Page>
  );
}
