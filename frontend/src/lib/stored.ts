// Values that every tab of this browser shares.
import { useSyncExternalStore } from "react";

const CHANGED = "storage";

export function store(key: string, value: string | null) {
  if (value) localStorage.setItem(key, value);
  else localStorage.removeItem(key);
  // The browser tells only the other tabs.
  dispatchEvent(new Event(CHANGED));
}

function subscribe(onChange: () => void) {
  addEventListener(CHANGED, onChange);
  return () => removeEventListener(CHANGED, onChange);
}

/** Undefined until the page runs in a browser. */
export const useStored = (key: string) =>
  useSyncExternalStore(
    subscribe,
    () => localStorage.getItem(key),
    () => undefined,
  );
