import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { ReactNode } from "react";

import { Providers } from "@/shell/providers";

import "./globals.css";

export default function Layout({ children }: { children: ReactNode }) {
  return (
    // next-themes sets the class before React starts.
    <html lang="en" className={`${GeistSans.variable} ${GeistMono.variable}`} suppressHydrationWarning>
      <body>
        <noscript>DataMind’s dashboard needs JavaScript.</noscript>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
