import { createContext, use } from "react";

import type { Dataset } from "@/api/schema";

export const CurrentDataset = createContext<Dataset | null>(null);

/** The frame shows a tab only once its dataset is ready. */
export const useDataset = () => use(CurrentDataset) as Dataset;
