// All that Coppice keeps in Redis. Every key expires unless a live process renews it, so a crash leaves nothing.
//
//   coppice:workers             sorted set: each worker's `WorkerInfo`, scored by when it lapses
//   coppice:batch:<id>          hash: the `Manifest`, and the pieces of the input and of results that are on their way
//   coppice:batch:<id>:replies  list of `Reply`
//   coppice:<queue>:…           BullMQ's keys
//
// A batch is open while its hash exists. A write to a closed one is undone in the same step, so a late worker leaves nothing.

import type { Redis } from "ioredis";
import { type Manifest, QUEUES, type Reply, type Stored, type WorkerInfo } from "./protocol.js";

export const PREFIX = "coppice";

const WORKERS = `${PREFIX}:workers`;

/** The keys that BullMQ keeps for a whole queue. It gives only `stalled-check` an expiry. */
const QUEUE_KEYS = Object.values(QUEUES).flatMap((queue) =>
  ["wait", "active", "marker", "stalled", "stalled-check", "meta", "id", "events"].map(
    (name) => `${PREFIX}:${queue}:${name}`,
  ),
);
/** BullMQ looks for stalled jobs only once `stalled-check` has expired, so that key is never renewed. */
const RENEWED_QUEUE_KEYS = QUEUE_KEYS.filter((key) => !key.endsWith(":stalled-check"));
const QUEUE_LEASE_MILLISECONDS = 60_000;
/** How many pieces one request to Redis sends, fetches or deletes. */
const PIECES_AT_ONCE = 32;

/** Redis's clock decides which workers have lapsed, as those of the machines may disagree. */
const DROP_LAPSED_WORKERS = `
  local time = redis.call("TIME")
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  redis.call("ZREMRANGEBYSCORE", KEYS[1], "-inf", now)`;

const SCRIPTS = {
  open: `
    local added = redis.call("HSET", KEYS[1], "manifest", ARGV[1])
    redis.call("PEXPIRE", KEYS[1], ARGV[2])
    return added`,
  undoIfClosed: `if redis.call("HEXISTS", KEYS[1], "manifest") == 0 then redis.call("UNLINK", KEYS[1]) end`,
  reply: `
    local lease = redis.call("PTTL", KEYS[1])
    if lease > 0 then redis.call("RPUSH", KEYS[2], ARGV[1]) redis.call("PEXPIRE", KEYS[2], lease) end`,
  renew: `for _, key in ipairs(KEYS) do redis.call("PEXPIRE", key, ARGV[1]) end`,
  expireIfPersistent: `
    for _, key in ipairs(KEYS) do
      if redis.call("PTTL", key) == -1 then redis.call("PEXPIRE", key, ARGV[1]) end
    end`,
  register: `${DROP_LAPSED_WORKERS}
    redis.call("ZADD", KEYS[1], now + ARGV[2], ARGV[1])
    if redis.call("PTTL", KEYS[1]) < tonumber(ARGV[2]) then redis.call("PEXPIRE", KEYS[1], ARGV[2]) end`,
  workers: `${DROP_LAPSED_WORKERS}
    return redis.call("ZRANGE", KEYS[1], 0, -1)`,
  // KEYS[1] lists the workers, and of the other keys only the lists hold jobs.
  deleteIdleQueues: `${DROP_LAPSED_WORKERS}
    for _, key in ipairs(KEYS) do
      if (key == KEYS[1] or redis.call("TYPE", key).ok == "list") and redis.call("EXISTS", key) == 1 then return end
    end
    redis.call("DEL", unpack(KEYS))`,
};

export class Store {
  constructor(private readonly redis: Redis) {}

  /** Opens a batch, or renews it. Returns whether it is new, and so has no input yet. */
  async open(batch: string, manifest: Manifest, lease: number): Promise<boolean> {
    return (await this.#run("open", [batchKey(batch)], JSON.stringify(manifest), lease)) === 1;
  }

  async isOpen(batch: string): Promise<boolean> {
    return (await this.redis.exists(batchKey(batch))) === 1;
  }

  /** Unchecked JSON; `null` if the batch is not open. */
  manifest(batch: string): Promise<string | null> {
    return this.redis.hget(batchKey(batch), "manifest");
  }

  async close(batch: string): Promise<void> {
    await this.redis.unlink(batchKey(batch), repliesKey(batch));
  }

  async put(batch: string, name: string, pieces: readonly Buffer[], signal?: AbortSignal): Promise<void> {
    for (const group of groupsOf(pieces.length)) {
      if (signal?.aborted) return;
      // Pieces do not pass through a script, as Lua would copy and hash them.
      const transaction = this.redis.multi();
      for (const i of group) transaction.hset(batchKey(batch), `${name}:${i}`, pieces[i]);
      // Of a refused transaction, only the first error has the cause, such as a lack of memory.
      await transaction
        .eval(SCRIPTS.undoIfClosed, 1, batchKey(batch))
        .exec()
        .catch((error) => Promise.reject(error.previousErrors?.[0] ?? error));
    }
  }

  /** `undefined` if a piece is not there. */
  async get(batch: string, { name, pieceCount }: Stored): Promise<Buffer[] | undefined> {
    const pieces: Buffer[] = [];
    for (const group of groupsOf(pieceCount)) {
      const found = await this.redis.hmgetBuffer(batchKey(batch), ...group.map((i) => `${name}:${i}`));
      if (found.includes(null)) return undefined;
      pieces.push(...(found as Buffer[]));
    }
    return pieces;
  }

  async remove(batch: string, { name, pieceCount }: Stored): Promise<void> {
    const removeGroup = (group: number[]): Promise<number> =>
      this.redis.hdel(batchKey(batch), ...group.map((i) => `${name}:${i}`));
    await Promise.all(Array.from(groupsOf(pieceCount), removeGroup));
  }

  async reply(batch: string, reply: Reply): Promise<void> {
    await this.#run("reply", [batchKey(batch), repliesKey(batch)], JSON.stringify(reply));
  }

  /** Removes and returns all the replies, after waiting up to `timeout` milliseconds for a first. */
  async takeReplies(batch: string, timeout = 0): Promise<Reply[]> {
    const [first, rest] = await Promise.all([
      timeout > 0 ? this.redis.blpop(repliesKey(batch), timeout / 1000) : null,
      this.redis.lpop(repliesKey(batch), 2 ** 31 - 1),
    ]);
    return [...(first?.slice(1) ?? []), ...(rest ?? [])].map((text) => JSON.parse(text));
  }

  /** Keeps a batch, those of its jobs that are in `queue`, and the queues, for a while longer. */
  async renew(batch: string, queue: string, jobIds: readonly string[], lease: number): Promise<void> {
    const keys = [batchKey(batch), repliesKey(batch), ...jobIds.map((id) => `${PREFIX}:${queue}:${id}`)];
    await Promise.all([
      this.#run("renew", keys, lease),
      this.#run("renew", RENEWED_QUEUE_KEYS, Math.max(lease, QUEUE_LEASE_MILLISECONDS)),
    ]);
  }

  /** Gives an expiry to the keys that BullMQ has just made. */
  async setQueueExpiry(): Promise<void> {
    await this.#run("expireIfPersistent", QUEUE_KEYS, QUEUE_LEASE_MILLISECONDS);
  }

  /** Deletes the queues, if they have neither a job nor a worker. */
  async deleteIdleQueues(): Promise<void> {
    await this.#run("deleteIdleQueues", [WORKERS, ...QUEUE_KEYS]);
  }

  async register(info: WorkerInfo, lease: number): Promise<void> {
    await this.#run("register", [WORKERS], JSON.stringify(info), lease);
  }

  async unregister(info: WorkerInfo): Promise<void> {
    await this.redis.zrem(WORKERS, JSON.stringify(info));
  }

  /** Of a worker of another version, only `version` can be relied on. */
  async workers(): Promise<WorkerInfo[]> {
    return ((await this.#run("workers", [WORKERS])) as string[]).map((text) => JSON.parse(text));
  }

  #run(script: keyof typeof SCRIPTS, keys: string[], ...args: (string | number)[]): Promise<unknown> {
    return this.redis.eval(SCRIPTS[script], keys.length, ...keys, ...args);
  }
}

function batchKey(batch: string): string {
  return `${PREFIX}:batch:${batch}`;
}

function repliesKey(batch: string): string {
  return `${batchKey(batch)}:replies`;
}

/** The numbers of the pieces, a request's worth at a time. */
function* groupsOf(pieceCount: number): Generator<number[]> {
  for (let first = 0; first < pieceCount; first += PIECES_AT_ONCE)
    yield Array.from({ length: Math.min(PIECES_AT_ONCE, pieceCount - first) }, (_, i) => first + i);
}
