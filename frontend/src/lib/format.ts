import type { ValueCount } from "@/api/schema";

const LOCALE = "en-US";
const formatter = (options: Intl.NumberFormatOptions) => {
  const format = new Intl.NumberFormat(LOCALE, options);
  return (value: number) => format.format(value).replace("-", "−").replace("E", "e");
};

const whole = formatter({ maximumFractionDigits: 0 });
const twoDigits = formatter({ maximumSignificantDigits: 2 });
const fourDigits = formatter({ maximumSignificantDigits: 4 });
const scientific = formatter({ notation: "scientific", maximumSignificantDigits: 3 });
const tenDigits = formatter({
  maximumSignificantDigits: 10,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});
const oneDecimal = formatter({ maximumFractionDigits: 1 });
const needsExponent = (value: number) => value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15);

/** Four significant digits, but never fewer than the whole part has. */
export function number(value: number): string {
  if (needsExponent(value)) return scientific(value);
  return Math.abs(value) >= 1000 ? whole(value) : fourDigits(value);
}

export const precise = (value: number) => (needsExponent(value) ? scientific(value) : tenDigits(value));
export const signed = (value: number) => (value > 0 ? "+" : "") + (Math.abs(value) < 10 ? twoDigits : whole)(value);
export const count = (amount: number, noun: string) => `${whole(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** Only none is 0%, and only all is 100%. */
export function percent(part: number, total: number): string {
  const share = total ? (100 * part) / total : 0;
  if (share > 0 && share < 0.1) return "<0.1%";
  return share > 99.9 && share < 100 ? ">99.9%" : `${oneDecimal(share)}%`;
}

export function bytes(size: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(size, 1)) / 3));
  return `${oneDecimal(size / 1000 ** power)} ${["bytes", "kB", "MB", "GB"][power] ?? ""}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${whole(milliseconds)} ms`;
  const seconds = Math.round(milliseconds / 1000);
  return seconds < 60 ? `${oneDecimal(milliseconds / 1000)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

const dateAndTime = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
export const moment = (iso: string) => dateAndTime.format(new Date(iso));

/** A value of the user's table, with all its digits and no separators: it may be a year or a code. */
export const cell = (value: ValueCount["value"]) => (value === null ? "" : String(value));
