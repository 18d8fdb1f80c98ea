// A real Redis for the tests and the benchmark of the queue: on loopback, on a free port, and saving nothing.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { condaProgram } from "./conda.js";

export class RedisServer {
  #process: ChildProcess | undefined;

  private constructor(
    readonly port: number,
    private readonly flags: readonly string[],
  ) {}

  static async start(...flags: string[]): Promise<RedisServer> {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const server = new RedisServer((probe.address() as AddressInfo).port, flags);
    await once(probe.close(), "close");
    await server.resume();
    return server;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  get pid(): number {
    return this.#process?.pid as number;
  }

  /** Starts it on its port, empty. */
  resume(): Promise<void> {
    const flags = ["--bind", "127.0.0.1", "--port", String(this.port), "--save", "", "--dir", tmpdir()];
    const own = ["--dbfilename", `coppice-${process.pid}-${this.port}.rdb`];
    const child = spawn(condaProgram("redis-server", "test/queue/redis.yml"), [
      ...flags,
      ...own,
      ...this.flags,
    ]);
    this.#process = child;
    const end = (): unknown => child.kill("SIGKILL");
    process.once("exit", end);
    return new Promise((resolve, reject) => {
      let log = "";
      child.stdout.on("data", (text) => {
        log += text;
        if (log.includes("Ready to accept connections")) resolve();
      });
      child.once("exit", () => {
        process.off("exit", end);
        reject(new Error(`Redis did not start:\n${log}`));
      });
    });
  }

  /** Kills it, so that all its data is lost. */
  async stop(): Promise<void> {
    const child = this.#process;
    this.#process = undefined;
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }
}
