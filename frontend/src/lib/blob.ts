import { useCallback } from "react";

/** A ref that shows a blob in an image or a frame, and frees it afterwards. */
export function useBlobSource(blob: Blob) {
  return useCallback(
    (element: HTMLImageElement | HTMLIFrameElement | null) => {
      if (!element) return;
      const url = (element.src = URL.createObjectURL(blob));
      return () => URL.revokeObjectURL(url);
    },
    [blob],
  );
}

/** Saves a reply under the name that the server gave it. */
export async function save(reply: Promise<{ data?: Blob; response: Response }>) {
  const { data, response } = await reply;
  const [, encoded, plain] =
    /filename(?:\*=utf-8''(.+)|="(.+)")/.exec(response.headers.get("Content-Disposition") ?? "") ?? [];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(data ?? new Blob());
  link.download = plain ?? decodeURIComponent(encoded ?? "");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
