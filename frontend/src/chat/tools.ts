import { ChartScatter, type LucideIcon, Wrench } from "lucide-react";

import { SURFACES } from "@/workspace/surfaces";

const TITLES: Record<string, string> = {
  kb_search: "Search the documents",
  kb_list_documents: "List the documents",
  kb_count: "Count the documents",
  kb_reindex: "Rebuild the documents’ index",
  kb_add_file: "Add a document",
  kb_add_path: "Add a folder of documents",
  kb_remove_document: "Remove a document",
  db_list_tables: "List the tables",
  db_describe_table: "Describe a table",
  db_query_sql: "Run a SQL query",
  db_query_nl: "Look it up in the tables",
  db_import_csv: "Import a table",
  db_import_path: "Import a folder of tables",
  db_save_query: "Save a query as a table",
  db_disconnect: "Forget a connection",
  dataset_profile: "Profile a dataset",
  dataset_ask: "Analyse a question",
  dataset_analyze: "Analyse a whole dataset",
  insight_search: "Search earlier findings",
  graph_schema: "See what the graph holds",
  graph_search_entities: "Search the graph",
  graph_neighbors: "Look up relations",
  graph_traverse: "Follow relations",
  graph_upsert_triples: "Add to the graph",
  graph_add_triples_from_text: "Add a text’s relations to the graph",
  graph_forget_source: "Remove a source from the graph",
  graph_remove_triple: "Remove a triple",
  skill_list: "List the skills",
  skill_search: "Search the skills",
  skill_get: "Read a skill",
  skill_remove: "Delete a skill",
  memory_save: "Remember a fact",
  memory_recall: "Search the memories",
  memory_forget: "Forget a memory",
  memory_list_profiles: "List the profiles",
  calculator: "Calculate",
  unit_convert: "Convert a unit",
  get_current_time: "Read the clock",
  analyze_text: "Count a text’s words",
};

// By the first word of a tool's name.
const ICONS: Record<string, LucideIcon> = {
  kb: SURFACES.documents.icon,
  db: SURFACES.tables.icon,
  graph: SURFACES.graph.icon,
  skill: SURFACES.skills.icon,
  memory: SURFACES.memories.icon,
  dataset: ChartScatter,
  insight: ChartScatter,
};

// A model can call a tool by any name, such as `constructor`.
const entry = <Value>(record: Record<string, Value>, key: string) =>
  Object.hasOwn(record, key) ? record[key] : undefined;

export const describeTool = (name: string) => ({
  title: entry(TITLES, name) ?? "Call a tool",
  icon: entry(ICONS, name.replace(/_.*/, "")) ?? Wrench,
});
