// Loads the optional packages, and opens a connection.

import type { Redis, RedisOptions } from "ioredis";
import { CoppiceError } from "../../bindings/base/errors.js";
import type { Address } from "./address.js";

export type BullMq = typeof import("bullmq");

export interface Libraries {
  readonly bullmq: BullMq;
  readonly Redis: typeof Redis;
}

export async function loadLibraries(): Promise<Libraries> {
  try {
    const [bullmq, { Redis }] = await Promise.all([import("bullmq"), import("ioredis")]);
    return { bullmq, Redis };
  } catch (cause) {
    throw new CoppiceError(
      "QUEUE_UNAVAILABLE",
      "A queue needs the packages bullmq and ioredis, which could not be loaded. Run: npm install bullmq ioredis",
      { cause },
    );
  }
}

/** A client that is yet to connect. It gives a connection up once Redis has owed it an answer for `timeout`. */
export function createClient(
  { Redis }: Libraries,
  address: Address,
  timeout: number,
  options: Pick<RedisOptions, "retryStrategy" | "maxRetriesPerRequest" | "enableOfflineQueue">,
): Redis {
  const limits = { connectTimeout: timeout, socketTimeout: timeout, disconnectTimeout: 0 };
  // Without a listener, ioredis prints its errors. The commands that they fail report them.
  return new Redis({ ...address.settings(), ...limits, ...options, lazyConnect: true }).on("error", () => {});
}

/** Tries once. It rejects with the reason, where ioredis would say only that the connection closed. */
export function connect(redis: Redis): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = (error: unknown): void => {
      redis.disconnect();
      reject(error);
    };
    redis.once("error", fail);
    redis.connect().then(() => {
      redis.off("error", fail);
      resolve();
    }, fail);
  });
}

/** Whether Redis answered, with an error. Trying again would not help. */
export function isRefusal(error: unknown): boolean {
  return error instanceof Error && error.name === "ReplyError";
}

/** The error for a first connection that failed, or for a command that Redis refused. */
export function unavailable(address: Address, error: unknown): CoppiceError {
  if (!isRefusal(error))
    return address.failure("cannot be reached", error, "Check the url, and that Redis is running.");
  const advice = /\bOOM\b/.test((error as Error).message)
    ? "Raise its maxmemory: it must hold the table and the results that are on their way."
    : "Check the user, password and database in the url, and that this is a writable Redis 6.2 or later.";
  return address.failure("refused a command", error, advice);
}
