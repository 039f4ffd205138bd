// What an agent does with the client library, in Node, on the real daemon.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { promisify } from 'node:util';
import WebSocket, { WebSocketServer } from 'ws';
import { bundle, importSource } from '../../browser/source.js';
import { inProject, patient, scratch, serve } from '../support.js';

const { connect } = await importSource('web/src/index.ts');

const RATE = 8000;
const RAW = { sampleRate: RATE };
const MINUTE = 60;
const level = (value, seconds) => new Int16Array(Math.round(seconds * RATE)).fill(value);
const word = (value, time) => ({ value, start: time, end: time + 0.05 });

function attach(context, url) {
  const character = connect(url, { WebSocket, fps: 0 });
  context.after(() => character.close());
  return character;
}

async function start(context) {
  const daemon = await serve(context);
  return { daemon, character: attach(context, daemon.url) };
}

/** The example where it expects to be, beside a build of the library, whichever folder the real one is in. */
async function installExample(context) {
  const root = scratch(context, 'bmld');
  for (const folder of ['examples', 'build/web']) mkdirSync(join(root, folder), { recursive: true });
  for (const file of ['package.json', 'examples/agent.js']) copyFileSync(inProject(file), join(root, file));
  symlinkSync(inProject('node_modules'), join(root, 'node_modules'));
  writeFileSync(join(root, 'build/web/bmld.js'), await bundle('web/src/index.ts'));
  return join(root, 'examples/agent.js');
}

describe('an agent', { concurrency: true, ...patient }, () => {
  it('in the example gestures on its words, is interrupted, and prints what was heard', async (context) => {
    const daemon = await serve(context);
    const watcher = await daemon.connect();
    await watcher.ask({ type: 'subscribe', events: true, fps: 1 });
    const { stdout } = await promisify(execFile)(process.execPath, [await installExample(context), daemon.url]);
    const seen = await watcher.drain();
    assert.deepEqual(seen.flatMap(({ warnings = [] }) => warnings), []);
    const timeOf = (name) => seen.find(({ sync }) => sync === name).t;
    assert.deepEqual([timeOf('point:stroke'), timeOf('count:stroke')], [timeOf('line:there'), timeOf('line:two')]);
    const { heard } = seen.findLast((message) => message.heard);
    assert.ok(heard.startsWith('Of course! The lift is over **there**, past two doors'), heard);
    assert.ok(stdout.includes(`Agent: ${heard} [interrupted after`), stdout);
  });

  it('goes straight on from its last sentence, but lets what it performed finish', async (context) => {
    const { character } = await start(context);
    const sentence = (options) => character.speak({ audio: level(9000, MINUTE), ...RAW }, options);
    const withGaze = { with: [{ type: 'gaze', end: 2 * MINUTE }] };
    const [bow, first, , second, , third, patientOne] = await Promise.all([
      character.perform({ type: 'gesture', lexeme: 'BOW', end: MINUTE }),
      sentence(withGaze),
      character.state('listening'),
      sentence(withGaze),
      character.perform({ type: 'blink' }),
      sentence(withGaze),
      sentence({ composition: 'APPEND' }),
    ].map((block) => block.scheduled));
    assert.deepEqual([first.start, third.start, patientOne.start], [bow.end, second.end, third.end]);
    assert.equal((second.start - first.start).toFixed(3), MINUTE.toFixed(3));
  });

  it('is told what was heard of the sentence it cut off, while the one before still gestures', async (context) => {
    const { character } = await start(context);
    const first = character.speak({ words: [word('before', 0.5)] }, { with: [{ type: 'gaze', end: MINUTE }] });
    await character.speak({ words: [word('one', 0), word('two', MINUTE)] }).reached('line:one');
    assert.equal((await character.stop()).heard, 'one');
    assert.equal((await first.ended).heard, 'before');
  });

  it('sets its expressivity with its state, or for one utterance', async (context) => {
    const { character } = await start(context);
    await character.state('idle', { expressivity: 0.5, life: 0.25 }).ended;
    const { life, expressivity } = await character.query();
    assert.deepEqual([life, expressivity], [0.25, 0.5]);
    const utterances = (options) =>
      [character.say('Hi.', options), character.speak({ words: [word('hi', 0)] }, options), character.stream(RAW, options)];
    for (const block of utterances({ expressivity: 1 })) assert.deepEqual((await block.accepted).warnings, []);
    for (const block of utterances({ expressivity: 7 })) {
      assert.deepEqual((await block.accepted).warnings.map(({ path }) => path), ['/data/0/expressivity']);
    }
  });

  it('lets the character hear a voice, and is told if the sound cannot be read', async (context) => {
    const { character } = await start(context);
    await assert.rejects(character.hear({ audio: level(9000, 0.05) }), { code: 'refused', message: /sampleRate/ });
    await character.hear({ audio: level(9000, 0.05), ...RAW });
    await character.hear({ audio: new Float32Array(RATE / 20), ...RAW });
    await character.hear({ last: true });
    await assert.rejects(character.perform({ type: 'hear', audio: '', ...RAW }).accepted, /not a block/);
  });

  it('learns when its sentence will end, and hears of each word', async (context) => {
    const { character } = await start(context);
    const block = character.say('Go <sync id="here"/> now.');
    const points = [];
    block.on('progress', ({ sync }) => points.push(sync.toLowerCase()));
    assert.equal((await block.accepted).end, null);
    assert.deepEqual(await block.scheduled, { start: await block.reached('start'), end: (await block.ended).t });
    assert.deepEqual(points.filter((sync) => /go|here|now/.test(sync)).sort(), ['line:go', 'line:here', 'line:now']);
    assert.deepEqual(await character.stop(), { spoken: 0, heard: '' });
  });

  it("is told what was heard of another sender's speech, and of nothing that was cut before", async (context) => {
    const { daemon, character } = await start(context);
    const speech = { words: [word('one', 0), word('two', 0.1), word('three', MINUTE)] };
    const theirs = attach(context, daemon.url).speak(speech);
    await theirs.reached('line:two');
    const { spoken, ...words } = await character.stop();
    assert.deepEqual(words, { heard: 'one two', word: 'two', wordIndex: 1 });
    assert.equal((await theirs.ended).spoken, spoken);

    await character.speak(speech).reached('line:two');
    character.perform({ composition: 'REPLACE', data: [{ type: 'blink', end: MINUTE }] });
    assert.deepEqual(await character.stop(), { spoken: 0, heard: '' });
  });

  for (const id of [undefined, 'same']) {
    it(`goes on writing to a stopped stream, and none of it is in the next, with id ${id}`, async (context) => {
      const { daemon, character } = await start(context);
      const listener = await daemon.connect();
      await listener.ask({ type: 'subscribe', audio: true, fps: 1 });
      const first = character.stream(RAW, { id });
      first.write({ audio: level(-9000, 5), words: [word('old', 0)] });
      await first.reached('line:old');
      const stopped = character.stop();
      const crossing = first.write({ audio: level(-9000, 1) });
      const second = character.stream(RAW, { id });
      second.write({ audio: level(9000, 0.1), words: [word('new', 0.02)] });
      first.end({ audio: level(-9000, 1) });
      second.end({ audio: level(9000, 0.1) });

      await Promise.all([crossing, second.reached('line:new')]);
      assert.deepEqual([(await stopped).word, (await second.ended).interrupted], ['old', false]);
      assert.deepEqual([first.isOpen, second.isOpen], [false, false]);
      const slices = (await listener.drain()).filter(({ type }) => type === 'audio');
      const samples = slices.flatMap(({ pcm }) => [...new Int16Array(new Uint8Array(Buffer.from(pcm, 'base64')).buffer)]);
      assert.equal(samples.filter((sample) => sample > 0).length, 0.2 * RATE);
      const fade = samples.slice(samples.findIndex((sample) => sample > 0)).filter((sample) => sample < 0);
      assert.ok(fade.length < 0.1 * RATE, `${fade.length} samples of the first are in the second`);
    });
  }

  it('speaks audio and timings that no one message would hold', async (context) => {
    const { character } = await start(context);
    const words = Array.from({ length: 4500 }, (_, index) => ({ value: 'la', start: index / 100 }));
    const block = character.speak({ audio: new Float32Array(46 * 24000), sampleRate: 24000, words });
    await block.scheduled;
    assert.equal(((await block.scheduled).end - (await block.reached('line:start'))).toFixed(0), '46');
    await block.reached('line:la#2');
  });

  it('is told of a bad chunk and of a word that never came, and the stream plays on', async (context) => {
    const { character } = await start(context);
    const stream = character.stream(RAW, { with: [{ type: 'head', lexeme: 'NOD', stroke: 'line:never' }] });
    const warnings = [];
    stream.on('warning', ({ message }) => warnings.push(message));
    const refused = await stream.write({ audio: 'not base64!' }).catch((error) => error);
    assert.deepEqual([refused.code, refused.issues[0].path], ['refused', '/audio']);
    stream.end({ audio: level(9000, 0.1) });
    assert.equal((await stream.ended).interrupted, false);
    assert.equal(warnings[0], refused.issues[0].message);
    assert.match(warnings[1], /never/);
  });

  it('is told of a bad chunk even if the end of its block comes in the same packet', async (context) => {
    const { daemon } = await start(context);
    // It holds the daemon's messages from an error until the end, as a busy client's socket does.
    class Batching extends WebSocket {
      #held = [];
      emit(name, ...args) {
        if (name !== 'message' || (this.#held.length === 0 && !args[0].includes('"error"'))) return super.emit(name, ...args);
        this.#held.push(args);
        if (args[0].includes('"sync":"end"')) for (const each of this.#held.splice(0)) super.emit(name, ...each);
        return true;
      }
    }
    const character = connect(daemon.url, { WebSocket: Batching, fps: 0 });
    context.after(() => character.close());
    const stream = character.stream(RAW);
    const warnings = [];
    stream.on('warning', ({ path }) => warnings.push(path));
    const written = stream.write({ audio: 'not base64!' });
    stream.end();
    await assert.rejects(written, { code: 'refused', message: /base64/ });
    assert.equal(warnings[0], '/audio');
  });

  it('places and removes targets, changes state, and lists gestures', async (context) => {
    const { character } = await start(context);
    const complaints = (behaviour) =>
      character.perform(behaviour).accepted.then(({ warnings }) => warnings, ({ issues }) => issues);
    await character.target('door', [1, 1.5, 2]);
    assert.deepEqual(await complaints({ type: 'gaze', target: 'door' }), []);
    await character.target('door', null);
    assert.match((await complaints({ type: 'gaze', target: 'door' }))[0].message, /door/);
    await assert.rejects(character.target('door', [1, 'x']), { code: 'refused' });
    assert.deepEqual((await character.state('thinking', 0.5).accepted).warnings, []);
    assert.ok((await character.list()).gestures.includes('WAVE'));
  });

  // The daemon's voice cannot be made to fail on cue, so this one talks to a stand-in.
  it('finds a late error on its block, and not as the answer to another message', async (context) => {
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    context.after(() => server.close());
    await once(server, 'listening');
    const character = attach(context, `ws://127.0.0.1:${server.address().port}`);
    const [failing, next] = [character.say('One.'), character.say('Two.')];
    const [socket] = await once(server, 'connection');
    await once(socket, 'message');
    const replies = [
      { type: 'accepted', id: 'b1', handle: 1, start: 1, end: null, warnings: [] },
      { type: 'error', id: 'b1', handle: 1, late: true, errors: [{ path: '', message: 'the voice crashed' }] },
      { type: 'progress', id: 'b1', handle: 1, sync: 'end', t: 1, interrupted: true },
      { type: 'accepted', id: 'b2', handle: 2, start: 1, end: null, warnings: [] },
    ];
    for (const reply of replies) socket.send(JSON.stringify(reply));
    assert.equal((await next.accepted).id, 'b2');
    assert.equal((await failing.ended).error.message, 'the voice crashed');
    for (const promise of [failing.scheduled, failing.reached('line:One')]) {
      await assert.rejects(promise, { code: 'failed' });
    }
    socket.terminate();
  });
});
