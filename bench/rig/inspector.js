// workerd's inspector, on loopback.
import { once } from "node:events";
import { createServer } from "node:net";
import { WebSocket } from "undici";
import { withAndante } from "./andante.js";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function connect(port) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/core:user:andante`);
  await once(socket, "open");
  const waiting = new Map();
  let lastId = 0;
  socket.addEventListener("message", ({ data }) => {
    const { id, ...reply } = JSON.parse(data);
    waiting.get(id)?.(reply);
    waiting.delete(id);
  });
  async function send(method, params) {
    const { result, error } = await new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      socket.send(JSON.stringify({ id: lastId, method, params }));
    });
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  return { send, close: () => socket.close() };
}

/** As `withAndante`, with a function that sends a command to the Worker's inspector. */
export async function withInspector(use) {
  const inspectorPort = await freePort();
  return withAndante({ inspectorPort }, async (andante) => {
    const { send, close } = await connect(inspectorPort);
    return use(andante, send).finally(close);
  });
}
