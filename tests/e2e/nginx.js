// Runs the real nginx, unprivileged, from deploy/nginx.conf with only its ports and paths changed.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inProject, watch } from './support.js';

const NOBODY = 65534;
const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function configure(folder, ports) {
  const text = readFileSync(inProject('deploy/nginx.conf'), 'utf8')
    .replace(/ \/(run|var\/log\/nginx|var\/lib\/nginx)\//g, ` ${folder}/`)
    .replace(/127\.0\.0\.1:(\d+)/g, (_, port) => `127.0.0.1:${ports[port] ?? assert.fail(`port ${port} is new`)}`);
  writeFileSync(join(folder, 'nginx.conf'), text);
  return join(folder, 'nginx.conf');
}

/** Puts nginx in front of two ports for the length of a test. */
export async function startNginx(context, [first, second]) {
  const folder = mkdtempSync(join(tmpdir(), 'bmld-nginx-'));
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const port = await freePort();
  const file = configure(folder, { 8080: port, 8765: first, 8766: second });
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn('nginx', ['-c', file, '-e', 'stderr', '-g', 'daemon off; error_log stderr notice;'], { ...user, env });
  const exited = once(child, 'close');
  const stop = () => (child.kill('SIGTERM'), exited);
  context.after(() => stop().finally(() => rmSync(folder, { recursive: true })));
  await watch(child.stderr).until(/start worker process \d/);
  return {
    port,
    url: `ws://127.0.0.1:${port}`,
    reload: () => child.kill('SIGHUP'),
    /** Waits until the request for `path` is logged, stops nginx so that its logs are complete, and reads them. */
    async logs(path) {
      while (!readFileSync(join(folder, 'bmld.log'), 'utf8').includes(path)) await sleep(10);
      await stop();
      return ['bmld.log', 'error.log'].map((name) => readFileSync(join(folder, name), 'utf8')).join('');
    },
  };
}
