// The same messages by POST.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { Model, save } from '../models.js';
import { checked, endOf, inProject, patient, serve, watch } from '../support.js';

async function answer(pending) {
  const response = await pending;
  assert.equal(response.headers.get('content-type'), 'application/json');
  return { status: response.status, ...checked(await response.json()) };
}

test('curl posts a block to a named character, and a watcher sees it play', patient, async (t) => {
  const daemon = await serve(t);
  const watcher = await daemon.connect('/characters/anna');
  await watcher.ask({ type: 'subscribe', events: true });
  const url = `http://127.0.0.1:${daemon.port}/characters/anna`;
  const flags = ['-sS', '--noproxy', '*', '--fail-with-body', '-H', 'Expect: 100-continue'];
  const { stdout } = await promisify(execFile)('curl', [...flags, '-d', `@${inProject('examples/hello.json')}`, url]);
  assert.deepEqual(await watcher.first(({ type }) => type === 'accepted'), checked(JSON.parse(stdout)));
  await watcher.first(({ weights }) => weights?.mouthSmileLeft > 0.1);

  assert.equal((await daemon.post('{"type":"stop"}', '/characters/anna')).status, 204);
  await watcher.first(endOf('hello'));
});

test('a body of several megabytes arrives whole', patient, async (t) => {
  const daemon = await serve(t);
  const body = `[${' '.repeat(4_000_000)}{"type":"blink"}]`;
  const { status, type } = await answer(daemon.post(body));
  assert.deepEqual({ status, type }, { status: 200, type: 'accepted' });
});

test('each kind of bad request gets its status and an error that names the cause', patient, async (t) => {
  const daemon = await serve(t);
  const cases = [
    [() => daemon.post('{"type":'), 400, /ends before/],
    [() => daemon.post(''), 400, /empty/],
    [() => daemon.post('{"type":"subscribe"}'), 400, /WebSocket/],
    [() => daemon.post('[]', '/nowhere'), 404, /characters\/NAME/],
    [() => daemon.post('[]', `/characters/${'n'.repeat(65)}`), 404, /64 bytes/],
    [() => fetch(`http://127.0.0.1:${daemon.port}/avatars/anna.glb`), 404, /no such file.*avatar\.url/],
    [() => fetch(`http://127.0.0.1:${daemon.port}/characters/anna`), 405, /POST/],
  ];
  for (const [send, expected, cause] of cases) {
    const { status, errors } = await answer(send());
    assert.equal(status, expected);
    assert.match(errors[0].message, cause);
  }
});

test('a wrong method is told those that its path allows', patient, async (t) => {
  const daemon = await serve(t);
  for (const [path, allowed] of [['/', 'GET, HEAD, POST'], ['/characters/anna', 'POST']]) {
    const { status, headers } = await fetch(`http://127.0.0.1:${daemon.port}${path}`, { method: 'OPTIONS' });
    assert.deepEqual([status, headers.get('allow')], [405, allowed]);
  }
});

test('a body that is too long, missing or badly chunked is refused with its cause', patient, async (t) => {
  const daemon = await serve(t);
  const cases = [
    ['Content-Length: 99999999999\r\n\r\n', /^HTTP\/1.1 413.*4194304 bytes/s],
    ['\r\n', /^HTTP\/1.1 411.*Content-Length or/s],
    ['Transfer-Encoding: chunked\r\n\r\n2\r\n[]]\r\n', /^HTTP\/1.1 400.*malformed/s],
    [`Transfer-Encoding: chunked\r\n\r\nffffff\r\n${' '.repeat(5_000_000)}`, /^HTTP\/1.1 413/],
  ];
  for (const [rest, response] of cases) {
    const socket = connect(daemon.port, '127.0.0.1');
    socket.write(`POST / HTTP/1.1\r\nHost: localhost\r\n${rest}`);
    await watch(socket).until(response);
    socket.destroy();
  }
  for (let i = 0; i < 5; i++) assert.equal((await answer(daemon.post(' '.repeat(9_000_000)))).status, 413);
});

test('chunks, an offer of HTTP/2 and large cookies make no difference', patient, async (t) => {
  const daemon = await serve(t);
  const url = `http://127.0.0.1:${daemon.port}/`;
  const chunked = request(url, { method: 'POST', headers: { cookie: `a=${'b'.repeat(12_000)}` } });
  for (const piece of ['{"id":"ch', 'unks",', ' '.repeat(70_000), '"type":"blink"}']) chunked.write(piece);
  const [response] = await once(chunked.end(), 'response');
  await watch(response).until(/"type":"accepted","id":"chunks"/);

  const { stdout } = await promisify(execFile)('curl', ['-sS', '--noproxy', '*', '--http2', '-d', '[]', url]);
  assert.equal(JSON.parse(stdout).type, 'accepted');
});

test('half a body plays nothing, and a sender that does not wait for the reply is still heard', patient, async (t) => {
  const daemon = await serve(t);
  const watcher = await daemon.connect();
  await watcher.ask({ type: 'subscribe', events: true, fps: 1 });
  for (const [id, missing] of [['half', 10], ['whole', 0]]) {
    const body = JSON.stringify({ id, type: 'blink' });
    const socket = connect(daemon.port, '127.0.0.1').resume();
    socket.end(`POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length + missing}\r\n\r\n${body}`);
    await once(socket, 'close');
  }
  assert.equal((await watcher.first(({ type }) => type === 'accepted')).id, 'whole');
});

/** The status and the body's length of a GET that names a tag. */
async function revalidate(daemon, path, tags) {
  const response = await fetch(`http://127.0.0.1:${daemon.port}${path}`, { headers: { 'If-None-Match': tags } });
  return [response.status, (await response.arrayBuffer()).byteLength];
}

const etagOf = async (daemon, path) => (await fetch(`http://127.0.0.1:${daemon.port}${path}`, { method: 'HEAD' })).headers.get('etag');

test('a file that the client has is not sent again, until it or its policy changes', patient, async (t) => {
  const model = new Model();
  model.json.buffers[0].uri = 'cached.bin';
  const flags = ['--avatar', save('cached.gltf', model.json)];
  const [gltf, buffer] = ['/avatars/cached/cached.gltf', '/avatars/cached/cached.bin'];
  save('cached.bin', model.binary);
  const first = await serve(t, flags);
  const tags = {};
  for (const path of ['/', '/viewer.js', '/character.glb', '/faces/emoji.svg', gltf, buffer]) {
    const tag = (tags[path] = await etagOf(first, path));
    for (const given of [tag, `"other", W/${tag}`, '*']) assert.deepEqual(await revalidate(first, path, given), [304, 0], path);
    assert.equal((await revalidate(first, path, '"other"'))[0], 200);
  }

  model.binary[model.binary.length - 1] ^= 1;
  save('cached.bin', model.binary);
  const second = await serve(t, [...flags, '--allow-origin', '*']);
  assert.deepEqual(await revalidate(second, gltf, tags[gltf]), [304, 0]);
  assert.deepEqual(await revalidate(second, buffer, tags[buffer]), [200, model.binary.length]);
  assert.equal((await revalidate(second, '/', tags['/']))[0], 200);
});
