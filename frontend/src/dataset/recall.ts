import { useQuery } from "@tanstack/react-query";

import { statusQuery } from "@/api/queries";
import { store, useStored } from "@/lib/stored";

/** Whether work that this browser starts on a dataset draws on similar tables. */
export function useRecall(id: string) {
  const key = `datamind.recall.${id}`;
  const isOffered = !!useQuery(statusQuery).data?.recall;
  return { isOffered, isOn: !useStored(key) && isOffered, set: (isOn: boolean) => store(key, isOn ? null : "off") };
}
