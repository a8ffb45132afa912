import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { CircleCheck, FileUp, X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

import { datasetQuery } from "@/api/queries";
import { sizeOf } from "@/dataset/summary";
import { datasetHref } from "@/lib/address";
import { withFieldNames } from "@/profile/read-options";
import { IconButton } from "@/ui/button";
import { Working } from "@/ui/progress";
import { Notice } from "@/ui/states";

import type { SentFile } from "./files";

/** Covers the nearest positioned box while a file is held over it. */
export const DropCover = ({ title, children }: { title: string; children: ReactNode }) => (
  <div className="pointer-events-none absolute inset-2 z-20 flex flex-col items-center justify-center rounded-xl border-2 border-dashed border-accent bg-tint/95 p-4 text-center">
    <FileUp className="size-6 text-accent" />
    <p className="mt-3 text-base font-semibold">{title}</p>
    <p className="mt-1 text-muted">{children}</p>
  </div>
);

export const SentFiles = ({ files, className }: { files: SentFile[]; className?: string }) =>
  !!files.length && (
    <ul aria-label="Sent files" className={clsx("space-y-1 text-[13px]", className)}>
      {files.map((sent) => (
        <li key={sent.file.name} className="flex items-center gap-1">
          <div className="min-w-0 flex-1">
            <Outcome sent={sent} />
          </div>
          <IconButton
            label={`${sent.share < 1 && !sent.error ? "Stop sending" : "Dismiss"} ${sent.file.name}`}
            icon={X}
            onClick={sent.dismiss}
          />
        </li>
      ))}
    </ul>
  );

function Outcome({ sent: { file, share, error, summary, dataset: id } }: { sent: SentFile }) {
  const table = useQuery({ ...datasetQuery(id ?? ""), enabled: !!id });
  const problem =
    error ?? table.error?.message ?? (table.data?.status === "failed" && withFieldNames(table.data.error ?? ""));
  if (problem) {
    return (
      <Notice tone="danger" title={`${file.name} was not added`}>
        {problem}
      </Notice>
    );
  }
  if (summary) return <Added>{summary}</Added>;
  if (table.data?.status === "ready") {
    return (
      <Added>
        <Link className="link" href={datasetHref("profile", table.data.id)}>
          {table.data.filename}
        </Link>{" "}
        is ready: {sizeOf(table.data)}
      </Added>
    );
  }
  const activity =
    share < 1
      ? { text: `Sending ${file.name}`, done: Math.round(share * file.size), total: file.size }
      : { text: `Reading ${file.name}`, done: null, total: null };
  return (
    <div className="rounded-md border bg-surface px-3 py-2">
      <Working activity={activity} />
    </div>
  );
}

const Added = ({ children }: { children: ReactNode }) => (
  <p role="status" className="flex gap-2 rounded-md border bg-surface px-3 py-2">
    <CircleCheck className="mt-0.5 text-accent" />
    <span className="min-w-0">{children}</span>
  </p>
);
