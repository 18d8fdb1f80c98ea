import { decodeBase64 } from "../base/base64.js";
import { CoppiceError } from "../base/errors.js";
import { BINARY } from "../generated/binary.js";

let compiled: WebAssembly.Module | undefined;

/** The compiled core: the inlined binary, compiled on first use. */
export function coreModule(): WebAssembly.Module {
  compiled ??= compile();
  return compiled;
}

function compile(): WebAssembly.Module {
  try {
    return new WebAssembly.Module(decodeBase64(BINARY));
  } catch (cause) {
    throw new CoppiceError(
      "WASM_UNAVAILABLE",
      "Coppice could not compile its WebAssembly. If the page has a content security policy, add " +
        `'wasm-unsafe-eval' to its script-src directive. The runtime said: ${cause}`,
      { cause },
    );
  }
}
