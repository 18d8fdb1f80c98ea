// Runs a script in a browser other than Chromium. The page reports by itself, so no remote control is needed.

import { once } from "node:events";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { serveFolder } from "../../scripts/serve-folder";
import { run } from "../browser/packed";
import { folder, outcomeOf, start, write } from "./support";

/** Switches off what Firefox does in the background. Any request that is left goes to the test's own server. */
const firefoxSettings = (port) => ({
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.newtabpage.enabled": false,
  "browser.region.update.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.proxy.allow_bypass": false,
  "network.proxy.failover_direct": false,
  "network.proxy.http": "127.0.0.1",
  "network.proxy.http_port": port,
  "network.proxy.ssl": "127.0.0.1",
  "network.proxy.ssl_port": port,
  "network.proxy.type": 1,
  "network.trr.mode": 5,
  "toolkit.telemetry.unified": false,
});

/** Each opens `url`, and keeps its files in the folder `home`. */
const BROWSERS = {
  Firefox(url, home, port) {
    const lines = Object.entries(firefoxSettings(port)).map(
      ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
    );
    const profile = dirname(write(`${home}/profile/user.js`, lines.join("")));
    return ["firefox-esr", ["--headless", "--no-remote", "--profile", profile, url]];
  },
  async WebKitGTK(url) {
    const packages = await run("dpkg", ["--search", "*/MiniBrowser"]);
    return ["xvfb-run", ["--auto-servernum", packages.split("\n")[0].split(": ")[1], url]];
  },
};

/** Each browser's name, on a page that is not isolated and on one that is. */
export const PAGES = Object.keys(BROWSERS).flatMap((name) =>
  [false, true].map((isolated) => [name, isolated]),
);

/** WebKit gives a page up to 64 GiB of addresses on a desktop, and 16 GiB on iOS. This script takes the difference. */
export const AS_ON_IOS =
  "globalThis.taken = Array.from({ length: 12 }, () => new WebAssembly.Memory({ initial: 1, maximum: 65536, shared: true }));";

let runCount = 0;

/** Runs `script` on a page in the shared project. Gives whether that was isolated, and what `call` returned. */
export async function runInBrowser(name, isolated, script, call) {
  const { port, report } = await awaitReport();
  write(
    "page.js",
    `${script}
    const body = JSON.stringify([crossOriginIsolated, ${outcomeOf(call)}]);
    fetch("http://127.0.0.1:${port}/report", { method: "POST", body });`,
  );
  write(
    "page.html",
    '<!doctype html><link rel="icon" href="data:,"><script type="module" src="page.js"></script>',
  );
  const pages = await serveFolder(folder, { isolated });
  onTestFinished(pages.close);
  const home = `${name}-${process.pid}-${runCount++}`;
  const [program, args] = await BROWSERS[name](`${pages.url}page.html`, home, port);
  return start(program, args, { env: { HOME: join(folder, home) } }).until(report);
}

/** A server that takes one page's report, and refuses all else. */
async function awaitReport() {
  const server = createServer();
  const report = new Promise((resolve) => {
    server.on("request", async (request, response) => {
      if (request.url === "/report") resolve(await json(request));
      response.writeHead(request.url === "/report" ? 204 : 403).end();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { port: server.address().port, report };
}
