// Events carry no data into the cache. Each says what to read again, so a view never differs from its reload.
import { type QueryClient, type QueryKey, useQueryClient } from "@tanstack/react-query";
import ReconnectingSocket from "partysocket/ws";
import { useEffect, useState } from "react";

import { statusQuery } from "./queries";
import { readToken } from "./session";

/** The WebSocket is not in the OpenAPI document. docs/api.md lists its events. */
interface LiveEvent {
  seq: number;
  type: string;
  dataset_id: string;
  status?: string;
  kind?: string;
  run_id?: string;
}

const PAUSE_MS = 250;

function outdatedBy({ type, dataset_id: id, status, kind, run_id }: LiveEvent): QueryKey[] {
  const parts = (...names: string[]) => names.map((name) => [id, name]);
  const summary = [["datasets"], [id, "summary"]];
  const outcomes = parts("insights", "report");
  const hasEnded = status !== "queued" && status !== "running";
  switch (type) {
    case "run_update":
      return [
        [id, "runs"],
        [id, "run", run_id],
        ...(status === "running" ? [] : summary),
        ...(hasEnded ? [...outcomes, ["status"]] : []),
      ];
    case "job_update":
      return kind === "clean" && hasEnded
        ? [["datasets"], [id]]
        : [...summary, ...parts("jobs", "proposals"), ["status"]];
    case "question_update":
      return status === "deleted"
        ? [...summary, ...outcomes, ...parts("questions", "runs")]
        : parts("questions", "proposals");
    case "insight_update":
    case "report_update":
      return outcomes;
    default:
      // While a file is being read, it has no table to ask about.
      return status === "processing" ? summary : [["datasets"], [id], ["workspace"]];
  }
}

/** Reads again in rounds, so that a burst of events costs a few requests. */
function refresher(client: QueryClient) {
  const waiting = new Map<string, QueryKey>();
  let isBusy = false;

  async function refresh(queryKey: QueryKey) {
    // An answer that is on its way may be older than the event.
    await client.refetchQueries({ queryKey, fetchStatus: "fetching" }, { cancelRefetch: false });
    await client.invalidateQueries({ queryKey });
  }

  return async (keys: QueryKey[]) => {
    for (const key of keys) waiting.set(key.join(), key);
    if (isBusy) return;
    isBusy = true;
    while (waiting.size) {
      const round = [...waiting.values()];
      waiting.clear();
      const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      await Promise.all([...round.map(refresh), pause]);
    }
    isBusy = false;
  };
}

/** Keeps the cache current, and tells whether the connection is up. The status must have been read first. */
export function useLiveUpdates(): boolean {
  const client = useQueryClient();
  const [isConnected, setConnected] = useState(true);

  useEffect(() => {
    const refresh = refresher(client);
    let since = client.getQueryData(statusQuery.queryKey)?.last_seq ?? 0;
    let wasLost = false;
    const address = () => `${location.origin.replace("http", "ws")}/ws?token=${readToken() ?? ""}&since=${since}`;
    const socket = new ReconnectingSocket(address, [], { minReconnectionDelay: 500, maxReconnectionDelay: 4000 });
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const event = JSON.parse(data) as LiveEvent;
      since = event.seq;
      void refresh(outdatedBy(event));
    };
    socket.onopen = () => {
      setConnected(true);
      // Requests that failed meanwhile have no event.
      if (wasLost) void client.invalidateQueries({ predicate: ({ state }) => state.status === "error" });
    };
    socket.onclose = () => {
      wasLost = true;
      setConnected(false);
      // A browser does not say why a socket was refused. If the login has expired, this request finds out.
      void client.invalidateQueries(statusQuery, { cancelRefetch: false });
    };
    return () => {
      socket.onclose = null;
      socket.close();
    };
  }, [client]);

  return isConnected;
}
