import { useQuery } from "@tanstack/react-query";

import { isActive, jobsQuery } from "@/api/queries";
import type { Dataset } from "@/api/schema";
import { bytes, count } from "@/lib/format";
import { Working } from "@/ui/progress";

export const sizeOf = ({ row_count, column_count, size_bytes }: Dataset) =>
  [count(row_count ?? 0, "row"), count(column_count ?? 0, "column"), bytes(size_bytes ?? 0)].join(" · ");

export function ReadingProgress({ id }: { id: string }) {
  const job = useQuery(jobsQuery(id)).data?.find((each) => each.kind === "ingest" && isActive(each));
  return <Working activity={job?.activity ?? { text: "Reading the file", done: null, total: null }} />;
}
