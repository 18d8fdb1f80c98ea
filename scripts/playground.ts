// Builds the playground into build/playground, and serves it on loopback. PORT picks the port; by default it is any free one.

import { fileURLToPath } from "node:url";
import { buildPlayground } from "./build-playground.js";
import { serveFolder } from "./serve-folder.js";

const folder = fileURLToPath(new URL("../build/playground", import.meta.url));
await buildPlayground(folder);
const { url } = await serveFolder(folder, { port: Number(process.env.PORT ?? 0), isolated: true });
console.log(`The playground is at ${url}\nPress Ctrl+C to stop it.`);
