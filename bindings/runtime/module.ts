// The compiled core. It comes in parts, each inlined and compiled on first use, unless the user hands in the whole.

import { CoppiceError } from "../base/errors.js";
import { decodeInlined } from "../base/inlined.js";
import { hasTag } from "../base/rules.js";
import { show } from "../base/text.js";
import { ESSENTIALS } from "../generated/binaries.js";
import { BUILD, type Essentials, type Extras, type Growth, type Serving } from "../generated/kernels.js";
import { isOnPage } from "./host.js";

/** The kernels of each part. The file of the same name in assembly/ lists them. */
export interface Parts {
  essentials: Essentials;
  growth: Growth;
  serving: Serving;
  extras: Extras;
}

export type Modules = Partial<Record<keyof Parts, WebAssembly.Module>>;

/** What this thread has compiled or been given so far. */
export const modules: Modules = {};

export function moduleOf(part: keyof Parts, inlined = ESSENTIALS): WebAssembly.Module {
  try {
    modules[part] ??= new WebAssembly.Module(decodeInlined(inlined));
    return modules[part];
  } catch (cause) {
    const advice = isOnPage()
      ? "If the page has a content security policy, add 'wasm-unsafe-eval' to its script-src directive."
      : "If the host forbids compiling, import coppice/coppice.wasm and pass it to setWasmModule first.";
    throw new CoppiceError(
      "WASM_UNAVAILABLE",
      `Coppice could not compile its WebAssembly. ${advice} The runtime said: ${cause}`,
      { cause },
    );
  }
}

/**
 * Supplies the compiled `coppice/coppice.wasm`, for hosts that forbid compiling at run time. Call it before any other
 * use.
 *
 * @example import wasm from "coppice/coppice.wasm"; setWasmModule(wasm);
 */
export function setWasmModule(module: object): void {
  // `instanceof` would refuse a module of another realm, as Next.js's edge runtime gives.
  const isModule = hasTag(module, "WebAssembly.Module");
  if (!isModule || WebAssembly.Module.customSections(module, BUILD).length === 0) {
    const found = isModule ? "another module, or that of another version" : show(module);
    throw new CoppiceError(
      "INVALID_INPUT",
      `setWasmModule takes this package's coppice.wasm, compiled, but got ${found}.`,
    );
  }
  modules.essentials = modules.growth = modules.serving = modules.extras = module;
}
