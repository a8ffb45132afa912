import { ChevronLeft, ChevronRight } from "lucide-react";
import type { MouseEvent } from "react";

import { type Paging, setParams } from "@/lib/address";
import { number } from "@/lib/format";

import { IconButton } from "./button";

/** Shows nothing for a single page. Turning a page brings the top of the section around it into view. */
export function Pager({ paging, noun, className }: { paging: Paging; noun: string; className?: string }) {
  const { name, page, start, end, total } = paging;
  if (start === 0 && end === total) return null;

  const turn = (by: number) => (event: MouseEvent) => {
    // Unlike a disabled button, this one keeps the focus.
    if (event.currentTarget.ariaDisabled === "true") return;
    setParams({ [name]: String(page + by) });
    const section = event.currentTarget.closest("section");
    if (section && section.getBoundingClientRect().top < 0) section.scrollIntoView();
  };
  return (
    <div className={className}>
      <div className="flex items-center justify-end gap-1 text-[13px] text-muted *:aria-disabled:pointer-events-none *:aria-disabled:opacity-40">
        <span role="status" className="mr-1 tabular-nums">
          {noun} {number(start + 1)}–{number(end)} of {number(total)}
        </span>
        <IconButton
          label={`Previous ${noun.toLowerCase()}`}
          icon={ChevronLeft}
          aria-disabled={!start}
          onClick={turn(-1)}
        />
        <IconButton
          label={`Next ${noun.toLowerCase()}`}
          icon={ChevronRight}
          aria-disabled={end === total}
          onClick={turn(1)}
        />
      </div>
    </div>
  );
}
