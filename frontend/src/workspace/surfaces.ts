import { Brain, FileText, ListChecks, Table2, Waypoints } from "lucide-react";

export const SURFACES = {
  documents: { label: "Documents", icon: FileText },
  tables: { label: "Tables", icon: Table2 },
  graph: { label: "Graph", icon: Waypoints },
  skills: { label: "Skills", icon: ListChecks },
  memories: { label: "Memories", icon: Brain },
};

export type Surface = keyof typeof SURFACES;

export const workspaceHref = (surface: Surface) => `/workspace/?surface=${surface}`;
