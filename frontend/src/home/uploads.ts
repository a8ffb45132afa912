import { useQuery, useQueryClient } from "@tanstack/react-query";
import { createContext, useState } from "react";
import { toast } from "sonner";

import { datasetsQuery, statusQuery } from "@/api/queries";
import type { Dataset } from "@/api/schema";
import { upload } from "@/api/upload";
import { bytes } from "@/lib/format";

export interface Upload {
  file: File;
  share: number;
  error?: string;
  dismiss: () => void;
}

/** Call the result with what the server answered to a new file or address. */
export function useArrival() {
  const cache = useQueryClient();
  return async (dataset: Dataset) => {
    if (dataset.status === "ready") toast(`You have this table already, as ${dataset.filename}.`);
    await cache.invalidateQueries(datasetsQuery);
  };
}

/** Files on their way to the server. One that is refused stays, with the reason. */
export function useUploads() {
  const limit = useQuery(statusQuery).data?.max_upload_mb ?? Infinity;
  const arrive = useArrival();
  const [uploads, setUploads] = useState<Upload[]>([]);

  async function send(file: File) {
    const control = new AbortController();
    const isSame = (other: Upload) => other.file.name === file.name && (other.file === file || !!other.error);
    const update = (change: Partial<Upload>) =>
      setUploads((all) => all.map((each) => (each.file === file ? { ...each, ...change } : each)));
    const dismiss = () => {
      control.abort();
      setUploads((all) => all.filter((each) => each.file !== file));
    };
    setUploads((all) => [...all.filter((each) => !isSame(each)), { file, share: 0, dismiss }]);

    // The server would refuse it too, but a browser reports a refusal in mid-upload as a broken connection.
    if (file.size > limit * 10 ** 6) {
      const advice = "Save it as Parquet or zip it, or raise DATAMIND__SERVER__MAX_UPLOAD_MB.";
      update({ error: `It has ${bytes(file.size)}, and the limit is ${limit} MB. ${advice}` });
      return;
    }
    try {
      await arrive(await upload("/datasets", file, (share) => update({ share }), control.signal));
      dismiss();
    } catch (error) {
      update({ error: (error as Error).message });
    }
  }

  return { uploads, send: (files: File[]) => files.forEach((file) => void send(file)) };
}

/** Held above the pages, so that an upload goes on while the user looks elsewhere. */
export const Uploads = createContext<ReturnType<typeof useUploads>>({ uploads: [], send: () => undefined });
