// Counts what Cloudflare bills. Locally the Worker and its objects share one isolate, and so this one record.

export const usage = {
  workerRequests: 0,
  objectRequests: 0,
  messages: 0,
  d1Calls: 0,
  d1RowsRead: 0,
  d1RowsWritten: 0,
  objectRowsRead: 0,
  objectRowsWritten: 0,
};

function noteD1Call(results) {
  usage.d1Calls++;
  for (const { meta } of results) {
    usage.d1RowsRead += meta.rows_read;
    usage.d1RowsWritten += meta.rows_written;
  }
  return results;
}

// `first` and `raw` say nothing of their cost, so they go through `all`.
function meterStatement(plain) {
  const all = async () => noteD1Call([await plain.all()])[0];
  return {
    plain,
    all,
    run: all,
    bind: (...values) => meterStatement(plain.bind(...values)),
    raw: async () => (await all()).results.map(Object.values),
    async first(column) {
      const [row = null] = (await all()).results;
      return row && column ? row[column] : row;
    },
  };
}

const meterObjects = (namespace) => ({
  getByName: (name) =>
    new Proxy(namespace.getByName(name), {
      get:
        (stub, method) =>
        (...values) => {
          usage.objectRequests++;
          return stub[method](...values);
        },
    }),
});

export const meterEnv = (env) => ({
  ...env,
  DB: {
    prepare: (query) => meterStatement(env.DB.prepare(query)),
    batch: async (statements) => noteD1Call(await env.DB.batch(statements.map(({ plain }) => plain))),
  },
  JOBS: {
    sendBatch(messages) {
      usage.messages += messages.length;
      return env.JOBS.sendBatch(messages);
    },
  },
  CRAWLS: meterObjects(env.CRAWLS),
  ORIGINS: meterObjects(env.ORIGINS),
});

function afterEach(owner, method, note) {
  const plain = owner[method].bind(owner);
  owner[method] = (...values) => {
    const result = plain(...values);
    note(result);
    return result;
  };
}

export function meterStorage(storage) {
  // A cursor knows its cost only once it has been read, which its caller does at once.
  afterEach(storage.sql, "exec", (cursor) =>
    queueMicrotask(() => {
      usage.objectRowsRead += cursor.rowsRead;
      usage.objectRowsWritten += cursor.rowsWritten;
    }),
  );
  afterEach(storage.kv, "get", () => usage.objectRowsRead++);
  afterEach(storage.kv, "put", () => usage.objectRowsWritten++);
  afterEach(storage.kv, "delete", () => usage.objectRowsWritten++);
  afterEach(storage, "setAlarm", () => usage.objectRowsWritten++);
}
