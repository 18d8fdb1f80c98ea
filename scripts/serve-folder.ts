import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

export interface ServeOptions {
  /** Default 0: any free port. */
  port?: number;
  /** Makes the pages cross-origin isolated, so that workers can share memory. Default `false`. */
  isolated?: boolean;
  /** Sent with every response. */
  headers?: OutgoingHttpHeaders;
}

const HOST = "127.0.0.1";
const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves the files in `folder` to this computer alone. The `url` ends in a slash. */
export async function serveFolder(
  folder: string,
  { port = 0, isolated = false, headers }: ServeOptions = {},
): Promise<{ url: string; close(): Promise<void> }> {
  const server = createServer(async (request, response) => {
    const shared = { "Cache-Control": "no-cache", ...(isolated && ISOLATION), ...headers };
    try {
      const path = decodeURIComponent(new URL(request.url ?? "/", `http://${HOST}`).pathname);
      // Joining to the root first drops every ".." that would lead out of the folder.
      const file = join(folder, join("/", path), path.endsWith("/") ? "index.html" : "");
      const body = await readFile(file);
      response
        .writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream", ...shared })
        .end(body);
    } catch {
      response.writeHead(404, shared).end("Not found");
    }
  });
  await once(server.listen(port, HOST), "listening");
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
