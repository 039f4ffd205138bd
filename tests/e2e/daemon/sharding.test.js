// Characters shared between two daemons by deploy/nginx.conf. Each daemon has an avatar of its own
// name, so any `list` tells which one answered.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import WebSocket from 'ws';
import { importSource } from '../../browser/support.js';
import { startNginx } from '../nginx.js';
import { patient, program, serve } from '../support.js';

const { connect } = await importSource('web/src/index.ts');

// The hash depends on the ports. The odds that one daemon gets all of these names are about one in a billion.
const NAMES = Array.from({ length: 32 }, (_, number) => `actor ${number}é`);
const LIST = '{"type":"list"}';
const LONG_BLOCK = { id: 'long', data: [{ type: 'blink', end: 3600 }] };
const LARGEST_MESSAGE_BYTES = 4 * 1024 * 1024;

const pathOf = (name) => `/characters/${encodeURIComponent(name)}`;
const flagsOf = (name) => ['--no-idle', '--avatar', `${name}=${join(dirname(program), 'web/character.glb')}`];

/** A request made with node:http, which sends a path and a Host just as they are given. */
async function post({ port }, path, body = LIST, headers = {}) {
  const [response] = await once(request({ host: '127.0.0.1', port, path, method: 'POST', headers, agent: false }).end(body), 'response');
  return { status: response.statusCode, body: await text(response) };
}

const homeOf = async (nginx, path) => JSON.parse((await post(nginx, path)).body).avatars[0];
const homesOf = (nginx) => Promise.all(NAMES.map((name) => homeOf(nginx, pathOf(name))));

/** `serve` requires a clean exit, so the daemon that will be killed is started here. */
async function startCluster(context) {
  const survivor = await serve(context, flagsOf('survivor'));
  const doomed = await serve({ after() {} }, flagsOf('doomed'));
  context.after(() => doomed.child.kill('SIGKILL'));
  return { doomed, nginx: await startNginx(context, [survivor.port, doomed.port]) };
}

const nextOpening = (character) =>
  new Promise((resolve) => character.on('status', (status) => status === 'open' && resolve()));
const daemonOf = async (character) => (await character.list()).avatars[0];

async function joinAs(context, nginx, name) {
  const character = connect(nginx.url, { WebSocket, character: name, fps: 0 });
  context.after(() => character.close());
  const block = character.perform(LONG_BLOCK);
  await block.accepted;
  const statuses = [];
  character.on('status', (status) => statuses.push(status));
  return { character, block, statuses, home: await daemonOf(character) };
}

test('a character is on one daemon, however its address is spelt', patient, async (context) => {
  const { nginx } = await startCluster(context);
  const homes = await homesOf(nginx);
  assert.deepEqual(new Set(homes), new Set(['survivor', 'doomed']));
  for (const spell of [
    (path) => `${path}?token=${path.length}`,
    (path) => path.replace('actor', '%61ct%6Fr').toLowerCase(),
    (path) => path.replace('/actor', '//other/../actor'),
  ]) {
    assert.deepEqual(await Promise.all(NAMES.map((name) => homeOf(nginx, spell(pathOf(name))))), homes);
  }
  for (const path of ['/characters/actor+1', '/characters/actor;1', '/characters/actor&1', '/characters/actor#1']) {
    assert.equal((await post(nginx, path)).status, 400, path);
  }
  assert.equal((await post(nginx, '/', LIST.padEnd(LARGEST_MESSAGE_BYTES))).status, 200);
});

test('when a daemon is killed, only its characters move, and they go back once it returns', patient, async (context) => {
  const { nginx, doomed } = await startCluster(context);
  const clients = await Promise.all(NAMES.map((name) => joinAs(context, nginx, name)));
  const homes = clients.map(({ home }) => home);
  const daemons = () => Promise.all(clients.map(({ character }) => daemonOf(character)));
  const [settled, moved] = ['survivor', 'doomed'].map((name) => clients.filter(({ home }) => home === name));
  assert.ok(settled.length > 0 && moved.length > 0);
  assert.deepEqual(await homesOf(nginx), homes);

  const reopened = moved.map(({ character }) => nextOpening(character));
  doomed.child.kill('SIGKILL');
  await Promise.all(reopened);
  assert.deepEqual(new Set([...await daemons(), ...await homesOf(nginx)]), new Set(['survivor']));
  for (const { character, block } of moved) {
    await assert.rejects(block.ended, { code: 'disconnected' });
    await character.perform(LONG_BLOCK).accepted;
  }
  for (const { character, block, statuses } of settled) {
    await character.stop(LONG_BLOCK.id);
    assert.equal((await block.ended).interrupted, true);
    assert.deepEqual(statuses, []);
  }

  await serve(context, [...flagsOf('doomed'), '--port', `${doomed.port}`]);
  assert.deepEqual(await homesOf(nginx), homes, 'new connections go home at once');
  assert.deepEqual(new Set(await daemons()), new Set(['survivor']), 'open ones stay');
  const reloaded = clients.map(({ character }) => nextOpening(character));
  nginx.reload();
  await Promise.all(reloaded);
  assert.deepEqual(await daemons(), homes);
});

/** In place of a daemon: it answers with its port and the Host that it was sent. */
async function startEcho(context) {
  const echo = createServer(({ headers, socket }, response) => response.end(`${socket.localPort} ${headers.host}`));
  await once(echo.listen(0, '127.0.0.1'), 'listening');
  context.after(() => echo.close());
  return echo;
}

// Two paths share a daemon by chance half the time, so this takes several pairs of daemons.
test('/ and /characters/default are on one daemon', patient, async (context) => {
  for (let pair = 0; pair < 8; pair++) {
    const echoes = [await startEcho(context), await startEcho(context)];
    const nginx = await startNginx(context, echoes.map((echo) => echo.address().port));
    assert.deepEqual(await post(nginx, '/'), await post(nginx, '/characters/default'));
  }
});

test('Host is passed on as it came, and no log has a secret, even after a failure', patient, async (context) => {
  const echo = await startEcho(context);
  const { port } = echo.address();
  const nginx = await startNginx(context, [port, port]);
  assert.equal((await post(nginx, '/?token=secret', LIST, { host: 'Stage.test:81' })).body, `${port} Stage.test:81`);
  assert.equal((await post(nginx, '/avatars/secret/a+b.png')).status, 200);
  assert.equal((await post(nginx, '/metrics')).status, 404);
  await once(echo.close(), 'close');
  assert.equal((await post(nginx, '/characters/lost?token=secret')).status, 502);
  const logs = await nginx.logs('/characters/lost');
  assert.match(logs, /POST "\/" 200 .*\n[^]*POST "\/characters\/lost" 502 /);
  assert.doesNotMatch(logs, /secret/);
});
