// What the surfaces' lists have in common.
import clsx from "clsx";
import { ChevronRight, Trash2 } from "lucide-react";
import type { ReactNode } from "react";

import { type Deletion, useDeletion } from "@/api/deletion";
import { wholeWorkspace } from "@/api/workspace";
import { setParams, usePaging, useParam } from "@/lib/address";
import { IconButton } from "@/ui/button";
import { Confirm } from "@/ui/dialog";
import { Pager } from "@/ui/paging";

const PER_PAGE = 25;

interface DeleteProps extends Omit<Deletion, "outdates"> {
  name: string;
  title?: string;
  children: ReactNode;
}

export function Delete({ name, title = `Delete ${name}?`, request, ends, children }: DeleteProps) {
  const remove = useDeletion({ request, ends, outdates: wholeWorkspace.queryKey });
  return (
    <Confirm
      trigger={<IconButton label={`Delete ${name}`} icon={Trash2} busy={remove.isPending} />}
      title={title}
      verb="Delete"
      onConfirm={() => {
        setParams({ open: "", database: "", inner: "" });
        remove.mutate();
      }}
    >
      {children}
    </Confirm>
  );
}

interface ListProps<Item> {
  items: Item[];
  noun: string;
  /** Where the page's number is in the address. */
  param?: string;
  children: (item: Item, place: number) => ReactNode;
}

export function PagedList<Item>({ items, noun, param, children }: ListProps<Item>) {
  const paging = usePaging(items.length, PER_PAGE, param);
  return (
    <>
      <ul aria-label={noun} className="divide-y">
        {items.slice(paging.start, paging.end).map((item, place) => children(item, paging.start + place))}
      </ul>
      <Pager paging={paging} noun={noun} className="border-t px-2 py-1.5" />
    </>
  );
}

interface RowProps {
  id: string;
  param?: string;
  name: ReactNode;
  about: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** One row of a list is open at a time, and the address says which. */
export function OpeningRow({ id, param = "open", name, about, actions, children }: RowProps) {
  const isOpen = useParam(param) === id;
  return (
    <li>
      <div className="flex items-center gap-1 pr-2">
        <button
          type="button"
          aria-expanded={isOpen}
          className="group flex min-w-0 flex-1 gap-2 py-3 pr-2 pl-4 text-left -outline-offset-2!"
          onClick={() => setParams({ [param]: isOpen ? "" : id, inner: "" })}
        >
          <ChevronRight className={clsx("mt-0.5 text-muted transition-transform", isOpen && "rotate-90")} />
          <span className="min-w-0">
            <span className="flex flex-wrap items-center gap-x-2 font-medium wrap-anywhere group-hover:text-accent">
              {name}
            </span>
            <span className="mt-0.5 block text-[13px] text-muted">{about}</span>
          </span>
        </button>
        {actions}
      </div>
      {isOpen && <div className="mx-4 mb-4 overflow-hidden rounded-md border bg-page sm:ml-10">{children}</div>}
    </li>
  );
}

/** A piece of text under the place that it comes from. */
export const Quotation = ({ source, text }: { source: ReactNode; text: string }) => (
  <li className="px-4 py-3 text-[13px]">
    <p className="text-xs font-medium text-muted">{source}</p>
    <p className="mt-1 max-w-4xl leading-5 whitespace-pre-wrap">{text}</p>
  </li>
);
