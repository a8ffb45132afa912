import { useQuery } from "@tanstack/react-query";

import { jobsQuery } from "@/api/queries";
import { ButtonLink } from "@/ui/button";
import { Notice } from "@/ui/states";

/** Nobody waits for a proposal's answer, so its failure is shown until the next one starts. */
export function ProposalFailure({ id }: { id: string }) {
  const latest = useQuery(jobsQuery(id)).data?.find((job) => job.kind === "questions");
  if (latest?.status !== "failed") return null;
  return (
    <Notice tone="danger" title="Proposing questions failed" action={<ButtonLink href="/status/">Status</ButtonLink>}>
      {latest.error}
    </Notice>
  );
}
