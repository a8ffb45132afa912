import { ToggleGroup } from "radix-ui";

import { setParams } from "@/lib/address";
import { number } from "@/lib/format";

interface Props<Choice extends string> {
  label: string;
  param: string;
  value: Choice;
  choices: Record<Choice, { label: string }>;
  /** With this, a choice that holds nothing is left out. */
  countOf?: (choice: Choice) => number;
}

/** Picks a view or a filter, and keeps it in the address. */
export function Choices<Choice extends string>({ label, param, value, choices, countOf }: Props<Choice>) {
  const offered = (Object.keys(choices) as Choice[]).filter(
    (choice, place) => !place || choice === value || countOf?.(choice) !== 0,
  );
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(choice) => choice && setParams({ [param]: choice, page: "" })}
      className="inline-flex flex-wrap gap-0.5 rounded-lg border bg-wash p-0.5"
    >
      {offered.map((choice) => (
        <ToggleGroup.Item
          key={choice}
          value={choice}
          className="h-7 rounded-md px-2.5 text-[13px] font-medium text-muted hover:text-ink data-[state=on]:bg-surface data-[state=on]:text-ink data-[state=on]:shadow-xs"
        >
          {choices[choice].label}{" "}
          {countOf && <span className="ml-0.5 font-normal text-muted tabular-nums">{number(countOf(choice))}</span>}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
