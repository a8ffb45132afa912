// What a view shows is kept in its address, so that a reload or a shared link shows the same.
import { useSearchParams } from "next/navigation";
import { useState } from "react";

export type Tab = "profile" | "questions" | "runs" | "insights" | "cleaning" | "report";

export const datasetHref = (tab: Tab, id: string, more: Record<string, string> = {}) =>
  `/dataset/${tab}/?${new URLSearchParams({ id, ...more }).toString()}`;

/** An empty value takes its name out. */
export function setParams(changes: Record<string, string>) {
  const params = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  history.replaceState(null, "", `?${params.toString()}`);
}

export const useParam = (name: string) => useSearchParams().get(name) ?? "";

/** One of the record's keys, or else its first. */
export function useChoice<Choice extends string>(name: string, choices: Record<Choice, unknown>): Choice {
  const given = useParam(name);
  return (Object.hasOwn(choices, given) ? given : Object.keys(choices)[0]) as Choice;
}

/** For a search field. The address changes a moment after a key, too late to keep the cursor in place. */
export function useSearch(name = "q") {
  const [text, setText] = useState(useParam(name));
  const wanted = text.trim().normalize("NFKC").toLowerCase();
  return {
    text,
    matches: (candidate: string) => candidate.normalize("NFKC").toLowerCase().includes(wanted),
    setText: (typed: string) => {
      setText(typed);
      setParams({ [name]: typed, page: "" });
    },
  };
}

export interface Paging {
  name: string;
  page: number;
  start: number;
  end: number;
  total: number;
}

export function usePaging(total: number, size: number, name = "page"): Paging {
  const wanted = Math.trunc(Number(useParam(name))) || 1;
  const page = Math.max(1, Math.min(wanted, Math.ceil(total / size)));
  return { name, page, start: (page - 1) * size, end: Math.min(total, page * size), total };
}
