import type { NextConfig } from "next";

const config: NextConfig = {
  output: "export",
  basePath: "/ui",
  // So that each page is a folder with an index.html, which is what the server's static files resolve.
  trailingSlash: true,
  // A random id would rewrite every page at each build.
  generateBuildId: () => process.env.SOURCES_HASH ?? null,
};

export default config;
