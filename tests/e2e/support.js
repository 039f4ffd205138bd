// Runs the real program. Every message that it sends in any test is checked against schemas/.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import Ajv from 'ajv';
import WebSocket from 'ws';

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const builtAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const [newestBuild] = ['build-test/bmld', 'build/bmld'].map(inProject).sort((a, b) => builtAt(b) - builtAt(a));
/** The program under test: $BMLD, or else whichever of scripts/test's and scripts/run's was built last. */
export const program = process.env.BMLD ?? newestBuild;

export const inBuild = (path) => join(dirname(program), path);

/** The value of one of Meson's options in the build under test. */
export const buildOption = (wanted) =>
  JSON.parse(readFileSync(inBuild('meson-info/intro-buildoptions.json'), 'utf8')).find(({ name }) => name === wanted).value;

/** The compiler flags that a program needs to link with this build's library. */
export const sanitizerFlags = () => [buildOption('b_sanitize')].filter((name) => name !== 'none').map((name) => `-fsanitize=${name}`);

export const isSanitized = () => /__[at]san_init/.test(readFileSync(program, 'latin1'));

export const jsonLines = (text) => text.split('\n').filter(Boolean).map((line) => JSON.parse(line));

/** Test options with a time limit that only a hang should reach. */
export const patient = { timeout: Number(process.env.PATIENCE_SECONDS ?? 120) * 1000 };

/** A path in a folder that is removed when the test is over. */
export function scratch(context, name) {
  const folder = mkdtempSync(join(tmpdir(), 'bmld-'));
  context.after(() => rmSync(folder, { recursive: true }));
  return join(folder, name);
}

export const schemas = Object.fromEntries(
  readdirSync(inProject('schemas')).map((file) => [
    file.replace('.json', ''),
    JSON.parse(readFileSync(inProject(`schemas/${file}`), 'utf8')),
  ]),
);
const ajv = new Ajv({ allowUnionTypes: true });
/** A validator for each schema, compiled on first use. */
export const validators = new Proxy(schemas, {
  get: (all, type) => ajv.compile(all[type].input_schema ?? all[type]),
});

export function checked(message) {
  const validate = validators[message.type];
  assert.ok(validate(message), `${ajv.errorsText(validate.errors)} in ${JSON.stringify(message)}`);
  return message;
}

export function run(args, input = '') {
  const result = spawnSync(program, args, { input, encoding: 'utf8', maxBuffer: 1 << 28, ...patient });
  assert.doesNotMatch(result.stderr, /Sanitizer|runtime error/);
  assert.equal(result.signal, null);
  return result;
}

export function render(input, ...flags) {
  const text = typeof input === 'string' || Buffer.isBuffer(input) ? input : JSON.stringify(input);
  const result = run(['render', ...flags, '-'], text);
  const lines = jsonLines(result.stdout).map(checked);
  const ofType = (type) => lines.filter((line) => line.type === type);
  return { ...result, lines, ofType };
}

/** Collects a stream's text, and waits for a pattern in it. */
export function watch(stream) {
  const watcher = {
    text: '',
    async until(pattern) {
      while (!pattern.test(watcher.text)) {
        assert.ok(!stream.readableEnded, `no ${pattern} in: ${watcher.text}`);
        await new Promise((resolve) => stream.once('data', resolve).once('end', resolve));
      }
      return watcher.text.match(pattern);
    },
  };
  stream.setMaxListeners(0).setEncoding('utf8').on('data', (text) => (watcher.text += text));
  return watcher;
}

export class Client {
  #inbox = [];
  #wake = () => {};
  #isClosed = false;

  constructor(url, protocols, options) {
    this.socket = new WebSocket(url, protocols, options);
    this.socket.on('message', (data, isBinary) => {
      this.#inbox.push({ data, isBinary });
      this.#wake();
    });
    this.socket.on('error', () => {});
    this.closed = new Promise((resolve) => {
      this.socket.on('close', (code) => {
        this.#isClosed = true;
        this.#wake();
        resolve(code);
      });
    });
  }

  send(message) {
    this.socket.send(typeof message === 'string' ? message : JSON.stringify(message));
  }

  async next() {
    while (this.#inbox.length === 0) {
      assert.ok(!this.#isClosed, 'the connection closed');
      await new Promise((resolve) => (this.#wake = resolve));
    }
    const { data, isBinary } = this.#inbox.shift();
    return isBinary ? { type: 'binary', data } : checked(JSON.parse(data));
  }

  /** Every message up to and including the first that matches. */
  async until(matches) {
    const seen = [await this.next()];
    while (!matches(seen.at(-1))) seen.push(await this.next());
    return seen;
  }

  async first(matches) {
    return (await this.until(matches)).at(-1);
  }

  /** Sends a message and returns its reply, passing over frames and progress. */
  ask(message) {
    this.send(message);
    return this.first(({ type }) => !['frame', 'binary', 'progress'].includes(type));
  }

  /** Every message that the daemon has sent so far. A `stop` that must be refused marks the end. */
  async drain() {
    this.send({ type: 'stop', id: 'drained' });
    return (await this.until(({ id }) => id === 'drained')).slice(0, -1);
  }
}

export const isFrame = ({ type }) => type === 'frame';
export const endOf = (block) => ({ id, sync }) => id === block && sync === 'end';

/** Starts a daemon that must exit cleanly, with no leak, when the test is over. */
export async function serve(context, flags = [], launcher = []) {
  const [command, ...args] = [...launcher, program, 'serve', '--port', '0', ...flags];
  const child = spawn(command, args);
  const exited = once(child, 'close');
  const errors = watch(child.stderr);
  const clients = [];
  context.after(async () => {
    for (const client of clients) client.socket.terminate();
    if (!child.killed || child.exitCode === null) child.kill('SIGTERM');
    assert.deepEqual(await exited, [0, null], errors.text);
  });
  const [url, port] = await watch(child.stdout).until(/wss?:\/\/\S+:(\d+)(?=\s)/);
  return {
    child,
    exited,
    errors,
    url,
    port: Number(port),
    async connect(path = '/', protocols = [], options = {}) {
      const client = new Client(url + path, protocols, options);
      clients.push(client);
      await once(client.socket, 'open');
      return client;
    },
    /** Each line of /metrics, by its name and labels. */
    async metrics() {
      const text = await (await fetch(`${url.replace('ws', 'http')}/metrics`)).text();
      return Object.fromEntries([...text.matchAll(/^([^#]\S*) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]));
    },
    async metricsUntil(matches) {
      for (;;) {
        const metrics = await this.metrics();
        if (matches(metrics)) return metrics;
        await sleep(20);
      }
    },
    post: (body, path = '/') => fetch(url.replace('ws:', 'http:') + path, { method: 'POST', body }),
  };
}
