// Who may come in: origins, hosts, tokens and TLS.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { get } from 'node:https';
import { test } from 'node:test';
import { endOf, isFrame, patient, run, scratch, serve, watch } from '../support.js';

async function ask(daemon, method, path, headers = {}, body = undefined) {
  const [response] = await once(request({ host: '127.0.0.1', port: daemon.port, method, path, headers }).end(body), 'response');
  const { input: text } = await watch(response).until(method === 'OPTIONS' ? /^/ : /\n/);
  return { status: response.statusCode, text, reader: response.headers['access-control-allow-origin'] };
}

/** The statuses that a WebSocket, a POST and the GET of a user's file get with these headers. */
async function statuses(daemon, headers) {
  const upgrade = await daemon.connect('/', [], { headers }).then(() => 200, ({ message }) => Number(message.slice(-3)));
  const [post, file] = [await ask(daemon, 'POST', '/', headers, '[]'), await ask(daemon, 'GET', '/faces/pig.svg', headers)];
  return [upgrade, post.status, file.status];
}

test("only loopback's pages, the daemon's own and those that are named may use it", patient, async (t) => {
  const daemon = await serve(t, ['--allow-origin', 'https://App.example/', '--allow-origin', 'http://b.example:81']);
  const welcome = ['http://localhost:5173', 'https://a.localhost', 'http://127.0.0.9', 'http://[::1]:80', 'https://app.example', 'http://b.example:81'];
  const foreign = [
    'https://evil.example', 'null', 'file://', 'http://app.example', 'https://app.example:444', 'https://app.example.evil.example',
    'http://b.example', 'http://b.example:810', 'http://localhost.evil.example', 'http://127.0.0.1.evil.example',
    'http://localhost:80@evil.example', 'http://evil.example/x.localhost', 'http://notlocalhost', 'http://192.0.2.1',
    `http://${'a'.repeat(600)}.example`,
  ];
  for (const origin of welcome) assert.deepEqual([origin, await statuses(daemon, { origin })], [origin, [200, 200, 200]]);
  for (const origin of foreign) assert.deepEqual([origin, await statuses(daemon, { origin })], [origin, [403, 403, 403]]);
  assert.deepEqual(await statuses(daemon, { origin: 'http://192.0.2.1:9', host: '192.0.2.1:9' }), [200, 200, 200]);

  const [origin] = welcome;
  assert.equal((await ask(daemon, 'POST', '/', { origin }, '[]')).reader, origin);
  assert.deepEqual(await ask(daemon, 'OPTIONS', '/', { origin }), { status: 204, text: '', reader: origin });
  const refused = await ask(daemon, 'POST', '/', { origin: foreign[0] }, '[]');
  assert.deepEqual([refused.reader, /--allow-origin/.test(refused.text)], [undefined, true]);
  assert.equal((await ask(daemon, 'GET', '/bmld.js', { origin: foreign[0] })).reader, '*');
  await daemon.errors.until(/event=denied peer=127.0.0.1 origin="https:\/\/evil.example"/);

  const open = await serve(t, ['--allow-origin', '*']);
  assert.deepEqual(await statuses(open, { origin: 'null' }), [200, 200, 200]);
  assert.match(run(['serve', '--allow-origin', 'example.org']).stderr, /takes an origin such as https:/);
});

test('a name that someone else has pointed at the daemon is refused', patient, async (t) => {
  const daemon = await serve(t, ['--allow-host', 'kiosk.lan']);
  for (const host of ['localhost', 'LOCALHOST:1', '[::1]:8765', '10.0.0.7:8765', 'Kiosk.lan:8765']) {
    assert.deepEqual([host, await statuses(daemon, { host })], [host, [200, 200, 200]]);
  }
  for (const host of ['evil.example', 'localhost.evil.example', 'kiosk.lan.evil.example', '127.0.0.1.evil.example']) {
    assert.deepEqual([host, await statuses(daemon, { host })], [host, [403, 403, 403]]);
    assert.deepEqual([host, await statuses(daemon, { host, origin: `http://${host}` })], [host, [403, 403, 403]]);
  }
  assert.equal((await ask(daemon, 'GET', '/metrics', { host: 'evil.example' })).status, 403);
  assert.equal((await ask(daemon, 'GET', '/healthz', { host: 'balancer' })).status, 200);
});

test('another site may link to the viewer, but not frame it or give it a query', patient, async (t) => {
  const daemon = await serve(t, ['--allow-origin', 'https://app.example', '--allow-origin', 'file://']);
  const visit = async (path, headers) => (await ask(daemon, 'GET', path, headers)).status;
  assert.equal(await visit('/', { referer: 'https://evil.example/' }), 200);
  assert.equal(await visit('/?avatar=builtin', { referer: 'https://evil.example/' }), 403);
  assert.equal(await visit('/?avatar=builtin', { 'sec-fetch-site': 'cross-site' }), 403);
  assert.equal(await visit('/?avatar=builtin', { 'sec-fetch-site': 'none' }), 200);
  assert.equal(await visit('/?bare', { referer: 'https://app.example/page' }), 200);
  const { headers } = await fetch(`http://127.0.0.1:${daemon.port}/`);
  assert.match(headers.get('content-security-policy'), /^frame-ancestors 'self' .* https:\/\/app.example file:$/);
  assert.deepEqual(await statuses(daemon, { origin: 'file://' }), [200, 200, 200]);
});

const [SEND, WATCH] = ['s3nd+/A==', 'w4tch-token'];

test('one token sends, another only watches, and neither is ever shown', patient, async (t) => {
  const daemon = await serve(t, ['--send-token', SEND], ['env', `BMLD_WATCH_TOKEN=${WATCH}`]);
  for (const query of ['', '?token=', `?token=${SEND}x`, `?token=${SEND.slice(0, -1)}`, `?other=${SEND}`, `?token=${'x'.repeat(900)}`]) {
    await assert.rejects(daemon.connect(`/${query}`), /401/);
    assert.equal((await daemon.post('[]', `/${query}`)).status, 401);
  }
  const watcher = await daemon.connect(`/?a=b&token=${WATCH}`);
  const { art } = await watcher.ask({ type: 'subscribe', face: 'pig', events: true });
  await watcher.first(isFrame);
  for (const message of [[], { type: 'stop' }, { type: 'avatar', name: 'builtin' }]) {
    assert.match((await watcher.ask(message)).errors[0].message, /for watching, not for sending/);
  }
  assert.equal((await daemon.post('[]', `/?token=${WATCH}`)).status, 403);

  const bearer = (token) => ({ authorization: `Bearer ${token}` });
  const senders = [[`/?token=${SEND}`], [`/?token=${encodeURIComponent(SEND)}`], ['/', [], { headers: bearer(SEND) }]];
  for (const sender of senders) assert.equal((await (await daemon.connect(...sender)).ask([])).type, 'accepted');
  assert.equal((await ask(daemon, 'POST', '/', { ...bearer(SEND), host: 'any.example' }, '{"id":"p","data":[]}')).status, 200);
  await watcher.first(endOf('p'));

  const gets = [['/metrics'], ['/metrics', bearer(WATCH)], ['/healthz'], ['/faces/pig.svg'], [art]];
  const answers = await Promise.all(gets.map((each) => ask(daemon, 'GET', ...each)));
  assert.deepEqual(answers.map(({ status }) => status), [401, 200, 200, 404, 200]);
  const shown = [daemon.errors.text, art, readFileSync(`/proc/${daemon.child.pid}/cmdline`, 'utf8'), ...answers.map(({ text }) => text)];
  assert.doesNotMatch(shown.join(), /s3nd|w4tch/);
  assert.match(daemon.errors.text, /token="wrong"/);
});

test("a watcher cannot use up the senders' share of a limit", patient, async (t) => {
  const limits = ['--max-rate', '1', '--max-characters', '2', '--max-connections', '16'];
  const daemon = await serve(t, ['--send-token', 'S', '--watch-token', 'W', ...limits]);
  await daemon.post('{"type":"gesture","config":{"dominant":"LEFT"}}', '/characters/anna?token=S');
  const watcher = await daemon.connect('/characters/bob?token=W');
  assert.match((await watcher.ask('{"type":"ping"}'.padEnd(5000))).errors[0].message, /for watching/);
  assert.equal(await (await daemon.connect('/characters/carl?token=W')).closed, 1013);
  while ((await daemon.post('{"type":"list"}', '/?token=W')).status !== 429);
  while (await daemon.connect('/?token=W').catch(() => false));
  const { characters } = await (await daemon.post('{"type":"list"}', '/?token=S')).json();
  assert.deepEqual(characters.map(({ name }) => name), ['anna', 'bob', 'default']);
});

test('flags that would leave the daemon open by mistake are refused', () => {
  const cases = [
    [['--host', '0.0.0.0'], 1, /set a token .* or else pass --insecure/],
    [['--host', '::'], 1, /--insecure/],
    [['--watch-token', 'a'], 2, /needs a different send token/],
    [['--send-token', 'a', '--watch-token', 'a'], 2, /needs a different send token/],
    [['--send-token', ''], 2, /take 1 to 256 ASCII/],
    [['--send-token', 'two words'], 2, /^(?![^]*two words)/],
    [['--token=secret'], 2, /^(?![^]*secret).*unrecognized option '--token'/],
    [['--tls-key', 'LICENSE'], 2, /go together/],
    [['--tls-cert', 'absent.pem'], 2, /a file that can be read/],
    [['--tls-cert', 'LICENSE', '--tls-key', 'LICENSE'], 1, /not a certificate/],
  ];
  for (const [flags, expected, complaint] of cases) {
    const { status, stderr } = run(['serve', '--port', '0', ...flags]);
    assert.match(stderr, complaint);
    assert.equal(status, expected);
  }
});

test('TLS carries messages, frames and files, and a plain client harms nobody', patient, async (t) => {
  const pairs = ['ours', 'other'].map((name) => [scratch(t, `${name}.crt`), scratch(t, `${name}.key`)]);
  for (const [certificate, key] of pairs) {
    const subject = ['-subj', '/CN=bmld', '-addext', 'subjectAltName=IP:127.0.0.1', '-out', certificate, '-keyout', key];
    execFileSync('openssl', ['req', '-x509', '-nodes', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', ...subject], { stdio: 'pipe' });
  }
  const [[certificate, key], [, otherKey]] = pairs;
  assert.match(run(['serve', '--port', '0', '--tls-cert', certificate, '--tls-key', otherKey]).stderr, /not a certificate and its/);
  const daemon = await serve(t, ['--tls-cert', certificate, '--tls-key', key]);
  assert.match(daemon.url, /^wss:/);
  await assert.rejects(fetch(`http://127.0.0.1:${daemon.port}/healthz`));

  const ca = readFileSync(certificate);
  const client = await daemon.connect('/', [], { ca });
  await client.ask({ type: 'subscribe' });
  assert.equal((await client.ask(`[${' '.repeat(300_000)}{"type":"blink"}]`)).type, 'accepted');
  await client.first(isFrame);
  const [response] = await once(get(`https://127.0.0.1:${daemon.port}/faces/pig.svg`, { ca }), 'response');
  await watch(response).until(/<\/svg>/);
  daemon.child.kill('SIGTERM');
  assert.equal(await client.closed, 1001);
});
