"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { ThemeProvider } from "next-themes";
import { Tooltip } from "radix-ui";
import { type ReactNode, Suspense, useState } from "react";
import { Toaster } from "sonner";

import { createCache } from "@/api/cache";

import { Gate } from "./gate";
import { Shell } from "./shell";

const TOAST_COLOURS = {
  "--normal-bg": "var(--surface)",
  "--normal-text": "var(--ink)",
  "--normal-border": "var(--line)",
};

export function Providers({ children }: { children: ReactNode }) {
  const [cache] = useState(createCache);
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange>
      <QueryClientProvider client={cache}>
        <Tooltip.Provider delayDuration={80}>
          <Suspense>
            <Gate>
              <Shell>{children}</Shell>
            </Gate>
          </Suspense>
          <Toaster duration={8000} style={{ ...TOAST_COLOURS, fontFamily: "inherit" }} />
        </Tooltip.Provider>
      </QueryClientProvider>
    </ThemeProvider>
  );
}
