// Starting the programs that are measured, and talking to them.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import WebSocket from 'ws';

/**
 * @typedef {{ build: string, avatar: string[], signs: string[] }} Setting
 * @typedef {{ url: string, port: string, pid: number }} Server
 */

/**
 * Runs `use` on a server that prints its address, and then kills it.
 * @template Result
 * @param {string[]} command
 * @param {(server: Server) => Promise<Result>} use
 */
export async function withServer([program, ...flags], use) {
  const child = spawn(program, flags, { stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    const [url, port] = /ws:\S+:(\d+)/.exec((await once(child.stdout, 'data'))[0]);
    return await use({ url, port, pid: child.pid });
  } finally {
    child.kill('SIGKILL');
  }
}

/** @param {Setting} setting */
export const daemon = ({ build, avatar }) => [`${build}/bmld`, 'serve', '--port', '0', ...avatar];

/**
 * Runs subscribers.c against a server.
 * @param {Setting} setting
 * @param {Server} server
 * @param {{ count: number, seconds: number, format: string, characters: 'shared' | 'own', messages?: string[] }} load
 */
export async function subscribe({ build, signs }, { port, pid }, { count, seconds, format, characters, messages = signs }) {
  const flags = [port, pid, count, seconds, format, characters].map(String);
  const running = promisify(execFile)(`${build}/bench/network/subscribers`, flags);
  running.child.stdin.end(`${messages.join('\n')}\n`);
  const { frames, skipped, bytes, errors, audioSeconds, serverSeconds } = JSON.parse((await running).stdout);
  if (errors > 0) throw new Error(`${errors} messages were refused`);
  return {
    microseconds: (serverSeconds * 1e6) / frames,
    bytes: bytes / frames,
    percent: (100 * frames) / (frames + skipped),
    audioShare: audioSeconds / seconds / count,
    cores: serverSeconds / seconds,
  };
}

/** Masking megabytes would hold up this process, and so the frames that it is timing. @param {Buffer} mask */
const generateMask = (mask) => mask.fill(0);

/**
 * @param {Server} server
 * @param {string} character
 */
export async function join({ url }, character) {
  const socket = new WebSocket(`${url}/characters/${character}`, { generateMask }).on('error', () => {});
  await once(socket, 'open');
  return socket;
}

/**
 * Subscribes, and notes when each frame comes. The least delayed one counts as on time.
 * @param {WebSocket} socket
 */
export function timeFrames(socket, { audio = false } = {}) {
  const frames = [];
  socket.on('message', (data, isBinary) => {
    if (isBinary) frames.push({ seq: data.readBigInt64LE(1), late: performance.now() - Number(data.readBigInt64LE(9)) / 1000 });
  });
  socket.send(JSON.stringify({ type: 'subscribe', format: 'binary', audio }));
  const lates = () => frames.map(({ late }) => late);
  return {
    worstDelay: () => Math.max(...lates()) - Math.min(...lates()),
    lost: () => Number(frames.at(-1).seq - frames[0].seq) + 1 - frames.length,
  };
}

/** @param {Server} server */
export function usageOf({ pid }) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const bytes = (key) => 1024 * Number(new RegExp(`${key}:\\s*(\\d+)`).exec(status)[1]);
  return { resident: bytes('VmRSS'), peak: bytes('VmHWM') };
}

/** @param {Server} server */
export async function cpuSecondsOf({ port }) {
  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  return Number(/^process_cpu_seconds_total (\S+)/m.exec(metrics)[1]);
}

/**
 * @param {number[]} values
 * @param {number} share
 */
export const quantile = (values, share) => [...values].sort((a, b) => a - b)[Math.round(share * (values.length - 1))];
