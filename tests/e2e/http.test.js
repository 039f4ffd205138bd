// The same messages by POST.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { checked, endOf, inProject, patient, serve, watch } from './support.js';

async function answer(request) {
  const response = await request;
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
    [() => fetch(`http://127.0.0.1:${daemon.port}/characters/anna`), 405, /POST/],
  ];
  for (const [request, expected, cause] of cases) {
    const { status, errors } = await answer(request());
    assert.equal(status, expected);
    assert.match(errors[0].message, cause);
  }
});

test('a body that is too long or has no length is refused before it is sent', patient, async (t) => {
  const daemon = await serve(t);
  const cases = [
    ['Content-Length: 99999999999', /^HTTP\/1.1 413.*4194304 bytes/s],
    ['Transfer-Encoding: chunked', /^HTTP\/1.1 411.*Content-Length and/s],
  ];
  for (const [header, response] of cases) {
    const socket = connect(daemon.port, '127.0.0.1');
    socket.write(`POST / HTTP/1.1\r\nHost: localhost\r\n${header}\r\n\r\n`);
    await watch(socket).until(response);
    socket.destroy();
  }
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
