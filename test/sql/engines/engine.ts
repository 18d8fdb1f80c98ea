import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { condaProgram } from "../../../scripts/conda";

const FOLDER = "test/sql/engines";

/** Starts an engine, after installing it if need be. engine.py lists the kinds of column. */
export function startEngine(dialect) {
  const python = condaProgram("python", `${FOLDER}/${dialect === "spark" ? "spark" : "databases"}.yml`);
  const server = dialect === "postgresql" ? [condaProgram("postgres", `${FOLDER}/postgresql.yml`)] : [];
  const child = spawn(python, ["-B", `${FOLDER}/engine.py`, dialect, ...server], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function ask(request) {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, done } = await answers.next();
    const answer = done ? { error: `${dialect} has stopped.` } : JSON.parse(value);
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  return {
    /** A table of `records`, with the columns and kinds of `kinds`, after a column `id` that counts the rows. */
    create(table, kinds, records) {
      const rows = records.map((record, id) => [
        id,
        ...Object.keys(kinds).map((name) => toJson(record[name])),
      ]);
      return ask({ table, columns: [["id", "integer"], ...Object.entries(kinds)], rows });
    },
    /** The result's `names` and `rows`. */
    query: (sql) => ask({ sql }),
    async stop() {
      child.stdin.end();
      await closed;
    },
  };
}

function toJson(cell) {
  if (cell instanceof Date) return cell.getTime();
  return typeof cell === "bigint" || (typeof cell === "number" && !Number.isFinite(cell))
    ? String(cell)
    : cell;
}
