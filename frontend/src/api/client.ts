import createClient from "openapi-fetch";

import type { paths, Problem } from "./schema";
import { dropToken, readToken } from "./session";

const PAGE_SIZE = 1000;

export class ApiError extends Error {
  /** `status` is 0 if no answer came. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const unreachable = () => new ApiError(0, "DataMind does not answer. Check that its server is still running.");

export function refusal(status: number, body: unknown): ApiError {
  // A proxy's error page has no detail.
  return new ApiError(status, (body as Partial<Problem> | null)?.detail ?? `The server answered with error ${status}.`);
}

export const api = createClient<paths>({
  async fetch(request) {
    const token = readToken();
    if (token) request.headers.set("Authorization", `Bearer ${token}`);
    const response = await fetch(request).catch(() => Promise.reject(unreachable()));
    if (response.ok) return response;
    // A used sign-in link says nothing about the token.
    if (response.status === 401 && !request.url.endsWith("/auth/login")) dropToken(token);
    throw refusal(response.status, await response.json().catch(() => null));
  },
});

/** A refusal has been thrown by now, so the reply holds its data. */
export const body = async <Data>(reply: Promise<{ data?: Data }>) => (await reply).data as Data;

export async function allPages<Item>(page: (query: { limit: number; offset: number }) => Promise<{ data?: Item[] }>) {
  const items: Item[] = [];
  for (;;) {
    const next = await body(page({ limit: PAGE_SIZE, offset: items.length }));
    items.push(...next);
    if (next.length < PAGE_SIZE) return items;
  }
}
