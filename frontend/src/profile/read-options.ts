import type { ReadOptions } from "@/api/schema";

export interface Control {
  label: string;
  kind: "text" | "number" | "lines" | "choice";
  hint?: string;
  /** Each label's value. */
  choices?: Record<string, string | boolean>;
}

export type Option = keyof ReadOptions;

export const CONTROLS: Record<Option, Control> = {
  header_row: { label: "Header row", kind: "number", hint: "Counted from 1; 0 if there is none" },
  last_row: { label: "Last row", kind: "number" },
  keep_rows: { label: "Totals and notes", kind: "choice", choices: { "Keep as rows": true } },
  encoding: { label: "Encoding", kind: "text", hint: "Such as utf-8 or cp1252" },
  separator: { label: "Separator", kind: "text", hint: "One character, tab or space" },
  quote: { label: "Quote", kind: "text", hint: "One character, or none" },
  decimal: { label: "Decimal mark", kind: "choice", choices: { "Point: 1,234.5": ".", "Comma: 1.234,5": "," } },
  dayfirst: { label: "Day and month", kind: "choice", choices: { "Day first": true, "Month first": false } },
  yearfirst: { label: "Two-digit year", kind: "choice", choices: { "Year first": true, "Year last": false } },
  sheet: { label: "Sheet", kind: "text", hint: "Of a workbook, by name or number" },
  member: { label: "File in the archive", kind: "text" },
  json_key: { label: "JSON key", kind: "text", hint: "Such as data.items" },
  missing: { label: "Words for missing", kind: "lines", hint: "One on each line" },
  not_missing: { label: "Words to keep", kind: "lines", hint: "Real values that look missing, such as NA" },
  column_type: {
    label: "Column types",
    kind: "lines",
    hint: "NAME=TYPE on each line: text, integer, number, boolean, date, datetime or time",
  },
};

/** The readers' messages name the command line's flags. Here those are the fields of a form. */
export const withFieldNames = (message: string) =>
  message.replace(/--(no-)?([a-z]+(?:-[a-z]+)*)/g, (flag, negated: string | undefined, name: string) => {
    const option = name.replaceAll("-", "_");
    if (!Object.hasOwn(CONTROLS, option)) return flag;
    const { label, choices = {} } = CONTROLS[option as Option];
    return `“${Object.keys(choices).find((choice) => choices[choice] === !negated) ?? label}”`;
  });

export function asText(option: Option, value?: ReadOptions[Option]): string {
  const { choices } = CONTROLS[option];
  if (choices) return Object.keys(choices).find((choice) => choices[choice] === value) ?? "";
  return Array.isArray(value) ? value.join("\n") : String(value ?? "");
}

export function fromText(option: Option, text: string) {
  const { kind, choices } = CONTROLS[option];
  if (!text) return undefined;
  if (kind === "lines") return text.split(/\r?\n/).filter((line) => line.trim());
  return kind === "number" ? Number(text) : (choices?.[text] ?? text);
}
