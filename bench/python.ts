// The Python environments of the peers, made on first use from the files in bench/native/.

import { condaProgram } from "../scripts/conda.js";

const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...INHERITED } = process.env;
/** Some machines pin OpenBLAS to an old, slow kernel, which would be unfair to it. */
export const ONE_THREAD = {
  ...INHERITED,
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
};

export function pythonOf(environment: string): string {
  return condaProgram("python", `bench/native/${environment}.yml`);
}
