import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";

import { datasetsQuery, statusQuery } from "@/api/queries";
import { upload } from "@/api/upload";
import { wholeWorkspace } from "@/api/workspace";
import { bytes } from "@/lib/format";

const DOCUMENT = /\.(md|markdown|txt|pdf)$/i;

export interface SentFile {
  file: File;
  share: number;
  error?: string;
  /** What became of a document. */
  summary?: string;
  /** The id of a table's dataset, which may still be being read. */
  dataset?: string;
  dismiss: () => void;
}

/** Sends documents to the knowledge base and other files to the datasets. Each stays listed, with what became of it. */
export function useFiles({ onlyDocuments = false } = {}) {
  const limit = useQuery(statusQuery).data?.max_upload_mb ?? Infinity;
  const cache = useQueryClient();
  const [files, setFiles] = useState<SentFile[]>([]);

  async function send(file: File) {
    const control = new AbortController();
    const update = (change: Partial<SentFile>) =>
      setFiles((all) => all.map((each) => (each.file === file ? { ...each, ...change } : each)));
    const onProgress = (share: number) => update({ share });
    const dismiss = () => {
      control.abort();
      setFiles((all) => all.filter((each) => each.file !== file));
    };
    setFiles((all) => [...all.filter((each) => each.file.name !== file.name), { file, share: 0, dismiss }]);
    try {
      // A browser reports a refusal in mid-upload as a broken connection.
      if (file.size > limit * 10 ** 6) throw new Error(`It has ${bytes(file.size)}, and the limit is ${limit} MB.`);
      if (onlyDocuments || DOCUMENT.test(file.name)) {
        update({ summary: (await upload("/documents", file, onProgress, control.signal)).summary });
        await cache.invalidateQueries(wholeWorkspace);
      } else {
        update({ dataset: (await upload("/datasets", file, onProgress, control.signal)).id });
        await cache.invalidateQueries(datasetsQuery);
      }
    } catch (error) {
      update({ error: (error as Error).message });
    }
  }

  return {
    files,
    send: (chosen: File[]) => chosen.forEach((file) => void send(file)),
    dismissEnded: () => setFiles((all) => all.filter((each) => !(each.summary ?? each.dataset ?? each.error))),
  };
}
