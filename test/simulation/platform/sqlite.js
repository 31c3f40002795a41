import sqlite from "node-sqlite3-wasm";

/** A database in memory, which remembers the statements that it has run. */
export class Sqlite {
  #database = new sqlite.Database();
  #prepared = new Map();
  /** Each statement's text, and the values that it was last run with. */
  seen = new Map();

  runScript(script) {
    this.#database.exec(script);
  }

  /** For the platform's and the tests' own questions, which are not remembered. */
  ask(sql, values = []) {
    const statement = this.#prepared.get(sql) ?? this.#database.prepare(this.#withoutDeleteLimit(sql));
    this.#prepared.set(sql, statement);
    try {
      return statement.all(values);
    } catch (error) {
      // A statement that has failed cannot be bound again.
      this.#prepared.delete(sql);
      throw error;
    }
  }

  /** Cloudflare's SQLite takes `DELETE … LIMIT`. This build needs the rows named by their key. */
  #withoutDeleteLimit(sql) {
    const [, head, table, rest] = /^(.*DELETE FROM (\w+)) (WHERE .* LIMIT \d+)$/s.exec(sql) ?? [];
    if (!table) return sql;
    const columns = this.ask("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", [table]);
    const key = columns.map(({ name }) => name).join() || "rowid";
    return `${head} WHERE (${key}) IN (SELECT ${key} FROM ${table} ${rest})`;
  }

  run(sql, values) {
    this.seen.set(sql, values);
    const rows = this.ask(sql, values);
    const changes = /^\s*SELECT/.test(sql) ? 0 : this.ask("SELECT changes() AS count")[0].count;
    return { rows, changes };
  }

  transaction(work) {
    this.ask("BEGIN");
    try {
      const result = work();
      this.ask("COMMIT");
      return result;
    } catch (error) {
      this.ask("ROLLBACK");
      throw error;
    }
  }

  /** In bytes, less the free pages, as Cloudflare counts it. */
  size() {
    return (this.ask("PRAGMA page_count")[0].page_count - this.ask("PRAGMA freelist_count")[0].freelist_count) * 4096;
  }

  close() {
    for (const statement of this.#prepared.values()) statement.finalize();
    this.#database.close();
  }
}

const bytesOf = (value) => (typeof value === "string" ? Buffer.byteLength(value) : (value?.byteLength ?? 8));

/** The limits on one statement are the same in D1 and in an object. */
export function measureStatement(invocation, sql, values) {
  invocation.measure("bytes of SQL", sql.length);
  invocation.measure("bound parameters", values.length);
  invocation.measure("bytes in a value", Math.max(0, ...values.map(bytesOf)));
}
