// What the workspace holds. Commands change it without an event, so a view reads it again whenever it is shown.
import { keepPreviousData, queryOptions } from "@tanstack/react-query";

import { allPages, api, body } from "./client";
import type { DatamindKnowledgeSqlModelTable, Excerpt } from "./schema";

export type Table = DatamindKnowledgeSqlModelTable;

export interface FoundPassage extends Excerpt {
  document: string;
}

/** Invalidate this after a change. */
export const wholeWorkspace = { queryKey: ["workspace"] };

const part = <Data>(key: (string | number)[], queryFn: () => Promise<Data>) =>
  queryOptions({ queryKey: [...wholeWorkspace.queryKey, ...key], queryFn, staleTime: 0 });

/** A tool's result is not in the OpenAPI document. */
export const callTool = <Result>(tool_name: string, given: Record<string, unknown>) =>
  body(
    api.POST("/tools/{tool_name}", { params: { path: { tool_name } }, body: { arguments: given, approve: false } }),
  ) as Promise<Result>;

export const documentsQuery = part(["documents"], () =>
  allPages((query) => api.GET("/documents", { params: { query } })),
);

export const chunksQuery = (document_id: string) =>
  part(["chunks", document_id], () =>
    allPages((query) => api.GET("/documents/{document_id}/chunks", { params: { path: { document_id }, query } })),
  );

export const passagesQuery = (query: string) =>
  part(["passages", query], () => callTool<{ passages: FoundPassage[] }>("kb_search", { query, limit: 10 }));

/** The datasets' tables, or those of a connection. */
export const tablesQuery = (database?: string) =>
  part(
    ["tables", database ?? ""],
    () =>
      // The client widens a pair to a list.
      allPages((page) => api.GET("/tables", { params: { query: { ...page, database } } })) as Promise<Table[]>,
  );

export const connectionsQuery = part(["connections"], () => body(api.GET("/connections")));

export const triplesQuery = (search: string, offset: number, limit: number) =>
  queryOptions({
    ...part(["triples", search, offset, limit], () =>
      body(api.GET("/triples", { params: { query: { search, offset, limit } } })),
    ),
    placeholderData: keepPreviousData,
  });

export const skillsQuery = part(["skills"], () => body(api.GET("/skills")));

export const skillQuery = (skill_name: string) =>
  part(["skill", skill_name], () => body(api.GET("/skills/{skill_name}", { params: { path: { skill_name } } })));

export const memoriesQuery = part(["memories"], () => allPages((query) => api.GET("/memories", { params: { query } })));
