import { ApiError, refusal } from "./client";
import type { Dataset, Ingested } from "./schema";
import { dropToken, readToken } from "./session";

interface Replies {
  "/datasets": Dataset;
  "/documents": Ingested;
}

/** Through XMLHttpRequest, because fetch cannot tell how much has been sent. */
export function upload<Route extends keyof Replies>(
  route: Route,
  file: File,
  onProgress: (share: number) => void,
  signal: AbortSignal,
) {
  return new Promise<Replies[Route]>((resolve, reject) => {
    const request = new XMLHttpRequest();
    const token = readToken();
    const form = new FormData();
    form.set("file", file);
    request.open("POST", route);
    request.setRequestHeader("Authorization", `Bearer ${token ?? ""}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onload = () => {
      if (request.status === 401) dropToken(token);
      if (request.status === 201) resolve(request.response as Replies[Route]);
      else reject(refusal(request.status, request.response));
    };
    request.onerror = request.onabort = () =>
      reject(
        new ApiError(0, "It could not be sent. Check that it is a file, not a folder, and that DataMind is running."),
      );
    signal.onabort = () => request.abort();
    request.send(form);
  });
}
