// Node's `ws` sending one ready-made frame to each subscriber, 60 times a second: node ws.js FRAME_BYTES
import { WebSocketServer } from 'ws';

const FRAME_MILLISECONDS = 1000 / 60;
const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () => {
  console.log(`ws://127.0.0.1:${server.address().port}`);
});
const start = performance.now();

/** @param {number} sequence */
function tick(sequence) {
  const frame = Buffer.alloc(Number(process.argv[2]));
  frame.writeBigInt64LE(BigInt(sequence), 1);
  for (const client of server.clients) client.send(frame);
  setTimeout(tick, start + sequence * FRAME_MILLISECONDS - performance.now(), sequence + 1);
}
tick(1);
