import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { useLiveUpdates } from "@/api/live";
import { statusQuery } from "@/api/queries";
import { Uploads, useUploads } from "@/home/uploads";
import { Spinner } from "@/ui/button";
import { Loaded } from "@/ui/states";

import { Header } from "./header";

export function Shell({ children }: { children: ReactNode }) {
  // Before any page reads a list: the status says from which event on to listen.
  const status = useQuery(statusQuery);
  const uploads = useUploads();
  return (
    <>
      <a href="#content" className="fixed top-2 left-2 z-50 rounded-md bg-surface px-3 py-2 not-focus:sr-only">
        Skip to the content
      </a>
      <Header status={status.data} />
      <main id="content">
        <Loaded query={status}>
          {() => (
            <>
              <Connection />
              <Uploads value={uploads}>{children}</Uploads>
            </>
          )}
        </Loaded>
      </main>
    </>
  );
}

function Connection() {
  const isConnected = useLiveUpdates();
  return (
    <div role="status" className="sticky top-0 z-30">
      {!isConnected && (
        <p className="flex items-center justify-center gap-2 border-b bg-warning-tint px-4 py-2 text-[13px]">
          <Spinner className="text-warning" /> The connection to DataMind was lost. Reconnecting…
        </p>
      )}
    </div>
  );
}
