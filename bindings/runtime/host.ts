// What sets the hosts apart.

/** Whether this is a web page or one of its workers, to which a content security policy may apply. */
export function isOnPage(): boolean {
  return globalThis.location !== undefined;
}

/** A module of Node, on a host that has them. Importing it would break browser bundles. */
export function nodeModule<Module>(name: string): Module | undefined {
  // On Next.js's edge runtime, `process` has no versions, and its functions throw.
  const { process } = globalThis;
  return process?.versions?.node ? (process.getBuiltinModule?.(`node:${name}`) as Module) : undefined;
}

export function nodeThreads(): typeof import("node:worker_threads") | undefined {
  // Electron's pages, and their workers, have the module but can start only web workers.
  const { type } = (globalThis.process ?? {}) as { type?: string };
  return type === "renderer" || type === "worker" ? undefined : nodeModule("worker_threads");
}

/** A page that is not cross-origin isolated may use a shared memory but not send it. In WebKitGTK, no page may. */
export function sharesMemory(): boolean {
  return globalThis.crossOriginIsolated !== false && typeof SharedArrayBuffer === "function";
}
