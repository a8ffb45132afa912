import { ApiError, refusal } from "./client";
import type { Dataset } from "./schema";
import { dropToken, readToken } from "./session";

/** Through XMLHttpRequest, because fetch cannot tell how much has been sent. */
export function upload(file: File, onProgress: (share: number) => void, signal: AbortSignal) {
  return new Promise<Dataset>((resolve, reject) => {
    const request = new XMLHttpRequest();
    const token = readToken();
    const form = new FormData();
    form.set("file", file);
    request.open("POST", "/datasets");
    request.setRequestHeader("Authorization", `Bearer ${token ?? ""}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onload = () => {
      if (request.status === 401) dropToken(token);
      if (request.status === 201) resolve(request.response as Dataset);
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
