// Where Redis is. Messages name its host and port, and never hold the URL, which may have a password.

import { isIP } from "node:net";
import { CoppiceError } from "../../bindings/base/errors.js";
import { rule } from "../../bindings/base/rules.js";

const FORM = "redis://[[user]:password@]host[:port][/database], or rediss:// for TLS";

/** The `url` option. It has no default, so that nothing is sent to a server that nobody named. */
export const URL_RULE = [
  rule<string>(`the address of Redis, as ${FORM}`, (value) => typeof value === "string"),
  undefined,
] as const;

export class Address {
  readonly host: string;
  readonly port: number;
  readonly #settings: { username?: string; password?: string; db: number; tls?: object };

  constructor(owner: string, text: string) {
    try {
      const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text);
      // With an unescaped "/", "?" or "#" in a password, the start of the password would pass for the port.
      if (!/^rediss?:$/.test(protocol) || !hostname || !/^\/?\d*$/.test(pathname) || search || hash)
        throw new TypeError();
      this.host = hostname.replace(/^\[|\]$/g, "");
      this.port = Number(port || 6379);
      this.#settings = {
        username: decodeURIComponent(username) || undefined,
        password: decodeURIComponent(password) || undefined,
        db: Number(pathname.slice(1)),
        // Hosted servers pick their certificate by this name, which Node does not send by itself.
        tls: protocol === "rediss:" ? { servername: isIP(this.host) ? undefined : this.host } : undefined,
      };
    } catch {
      throw new CoppiceError(
        "INVALID_OPTION",
        `${owner}: url must be ${FORM}. Write a password's special characters as encodeURIComponent does.`,
      );
    }
  }

  /** What ioredis needs to connect. */
  settings(): object {
    return { host: this.host, port: this.port, ...this.#settings };
  }

  toString(): string {
    return `Redis at ${this.host.includes(":") ? `[${this.host}]` : this.host}:${this.port}`;
  }

  /** `error` is not kept as the cause, because ioredis attaches the command that failed, with any password in it. */
  failure(what: string, error: unknown, advice: string): CoppiceError {
    const { message, code } = error as NodeJS.ErrnoException;
    const { password } = this.#settings;
    const reason = String(message || code).replace(/\.$/, "");
    const shown = password ? reason.replaceAll(password, "***") : reason;
    return new CoppiceError("QUEUE_UNAVAILABLE", `${this} ${what} (${shown}). ${advice}`);
  }
}
