import { measureStatement } from "./sqlite";

function toBound(value) {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value === undefined) throw new Error("D1_TYPE_ERROR: Type 'undefined' not supported");
  return ArrayBuffer.isView(value) ? Uint8Array.from(value) : value;
}

/** D1 gives a blob as an array of numbers. */
function toRow(row) {
  for (const name in row) if (row[name] instanceof Uint8Array) row[name] = Array.from(row[name]);
  return row;
}

/** The D1 binding, over the world's database. */
export function d1Binding({ clock, chance, weather, database }) {
  function commit(statements) {
    const outcomes = database.transaction(() => statements.map(({ sql, values }) => database.run(sql, values)));
    const size_after = database.size();
    return outcomes.map(({ rows, changes }) => ({ results: rows.map(toRow), meta: { changes, size_after } }));
  }

  function batch(statements) {
    const caller = clock.current;
    caller.count("D1 calls");
    caller.count("D1 statements", statements.length);
    for (const { sql, values } of statements) measureStatement(caller, sql, values);
    const travelMs = weather.strikes("D1 slow") ? chance.between(200, 4000) : chance.between(2, 20);
    return caller.connect(travelMs, async () => {
      if (weather.strikes("D1 overloaded")) throw new Error("D1_ERROR: D1 DB is overloaded. Too many requests queued.");
      if (weather.strikes("D1 fails before its commit")) throw new Error("D1_ERROR: Network connection lost.");
      const results = commit(statements);
      if (weather.strikes("D1 fails after its commit")) throw new Error("D1_ERROR: Network connection lost.");
      return results;
    });
  }

  function statement(sql, values) {
    const all = async () => (await batch([{ sql, values }]))[0];
    return {
      ...{ sql, values, all, run: all },
      bind: (...bound) => statement(sql, bound.map(toBound)),
      raw: async () => (await all()).results.map(Object.values),
      async first(column) {
        const [row] = (await all()).results;
        return (column ? row?.[column] : row) ?? null;
      },
    };
  }

  return { prepare: (sql) => statement(sql, []), batch };
}
