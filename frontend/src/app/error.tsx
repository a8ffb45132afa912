"use client";

import { Page } from "@/ui/page";
import { Failure } from "@/ui/states";

export default function Crash({ error, reset }: { error: Error; reset: () => void }) {
  return (
    <Page title="This page could not be shown">
      <Failure error={error} onRetry={reset} />
    </Page>
  );
}
