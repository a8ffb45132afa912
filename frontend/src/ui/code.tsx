import clsx from "clsx";
import { diffLines } from "diff";
import { Highlight, type PrismTheme } from "prism-react-renderer";
import type { ReactNode } from "react";

import { Scroller } from "./scroller";

export const CODE = "font-mono text-[12.5px] leading-5";

const THEME: PrismTheme = {
  plain: {},
  styles: [
    { types: ["comment"], style: { color: "var(--muted)" } },
    { types: ["keyword", "boolean"], style: { color: "var(--accent)" } },
    { types: ["string", "triple-quoted-string", "number"], style: { color: "var(--literal)" } },
  ],
};

export const Python = ({ code }: { code: string }) => (
  <Highlight code={code} language="python" theme={THEME}>
    {({ tokens, getTokenProps }) => (
      <>
        {tokens.map((line, row) => (
          <span key={row}>
            {row > 0 && "\n"}
            {line.map((token, place) => !token.empty && <span key={place} {...getTokenProps({ token })} />)}
          </span>
        ))}
      </>
    )}
  </Highlight>
);

interface ListingProps {
  label: string;
  isError?: boolean;
  children: ReactNode;
}

function Listing({ label, isError, children }: ListingProps) {
  return (
    <div className="min-w-0">
      <p className="mb-1 text-xs font-medium text-muted">{label}</p>
      <Scroller label={label} className={clsx("max-h-96 rounded-md border", isError ? "bg-danger-tint" : "bg-page")}>
        {children}
      </Scroller>
    </div>
  );
}

/** A printed table keeps its lines whole. Prose wraps. */
export const Text = ({ text, wraps, ...rest }: Omit<ListingProps, "children"> & { text: string; wraps?: boolean }) => (
  <Listing {...rest}>
    <pre className={clsx(CODE, "px-3 py-2", wraps ? "whitespace-pre-wrap" : "w-max")}>{text.trimEnd()}</pre>
  </Listing>
);

/** With line numbers, which a traceback refers to. */
export function Script({ code }: { code: string }) {
  const script = code.trimEnd();
  const numbers = script.split("\n").map((_, row) => row + 1);
  return (
    <Listing label="Script">
      <div className={clsx(CODE, "flex w-max gap-4 px-3 py-2")}>
        <pre aria-hidden className="text-right text-muted select-none">
          {numbers.join("\n")}
        </pre>
        <pre>
          <Python code={script} />
        </pre>
      </div>
    </Listing>
  );
}

export function Diff({ label, before, after }: { label: string; before: string; after: string }) {
  const changes = diffLines(`${before.trimEnd()}\n`, `${after.trimEnd()}\n`);
  return (
    <Listing label={label}>
      <pre className={clsx(CODE, "w-max min-w-full py-2 *:block *:px-3 *:no-underline")}>
        {changes.map(({ added, removed, value }, place) => {
          const marked = (sign: string) => value.slice(0, -1).replace(/^/gm, `${sign} `);
          if (added)
            return (
              <ins key={place} className="bg-added">
                {marked("+")}
              </ins>
            );
          if (removed)
            return (
              <del key={place} className="bg-danger-tint">
                {marked("−")}
              </del>
            );
          return (
            <span key={place} className="text-muted">
              {marked(" ")}
            </span>
          );
        })}
      </pre>
    </Listing>
  );
}
