// Streamed text, transcripts, voices and pauses through the client library, in Node, on the real daemon.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';
import { importSource } from '../../browser/source.js';
import { patient, serve } from '../support.js';

const { connect } = await importSource('web/src/index.ts');

const RATE = 8000;
const MINUTE = 60;
const level = (seconds) => new Int16Array(seconds * RATE).fill(9000);

/** `sent` collects the messages that the library sends. */
async function start(context) {
  const sent = [];
  class Spy extends WebSocket {
    send(text) {
      sent.push(JSON.parse(text));
      super.send(text);
    }
  }
  const character = connect((await serve(context)).url, { WebSocket: Spy, fps: 0 });
  context.after(() => character.close());
  return { character, sent };
}

/** The block's words and warnings, once it has ended. */
async function outcomeOf(block) {
  const [words, warnings] = [[], []];
  block.on('progress', ({ sync }) => /^line:(?!start$|end$)/.test(sync) && words.push(sync.slice('line:'.length).toLowerCase()));
  block.on('warning', (warning) => warnings.push(warning));
  await block.ended;
  return { words, warnings: [...(await block.accepted).warnings, ...warnings] };
}

async function* inPieces(pieces) {
  yield* pieces;
}

const lengthOf = async (block) => {
  const { start: from, end } = await block.scheduled;
  return end - from;
};

describe('the client library', { concurrency: true, ...patient }, () => {
  it('speaks a text that comes a code unit at a time as it speaks the whole', async (context) => {
    const { character, sent } = await start(context);
    const text = 'Hi 😀 there.';
    const written = character.stream();
    for (const piece of ['', ...text.split('')]) written.write(piece);
    written.end();
    const blocks = [written, character.say(inPieces(text.split(''))), character.say(text)];
    const [first, second, whole] = await Promise.all(blocks.map(outcomeOf));
    assert.deepEqual(whole.words, ['hi', 'there']);
    assert.deepEqual([first.words, second.words], [whole.words, whole.words]);
    assert.deepEqual(sent.filter(({ handle, say }) => handle === written.handle && say).map(({ say }) => say), [...text]);
  });

  it("starts before a model has finished, and closes the model's stream when it is stopped", async (context) => {
    const { character } = await start(context);
    let close;
    const closed = new Promise((resolve) => (close = resolve));
    async function* endless() {
      try {
        for (;;) yield sleep(100, 'Go on. ');
      } finally {
        close();
      }
    }
    await character.say(endless()).reached('line:on');
    assert.match((await character.stop()).heard, /^Go on/);
    await closed;
  });

  it('speaks what a failing model had written, and gives its error', async (context) => {
    const { character } = await start(context);
    const cause = new Error('overloaded');
    async function* failing() {
      yield 'Well';
      throw cause;
    }
    const block = character.say(failing());
    assert.deepEqual((await outcomeOf(block)).words, ['well']);
    const { interrupted, error } = await block.ended;
    assert.deepEqual([interrupted, error.code, error.cause], [false, 'failed', cause]);
    assert.match((await character.say(inPieces([{ delta: 'Hi' }])).ended).error.message, /expected a string, not object/);
  });

  it('takes the words of a transcript, beside whole audio and beside its pieces', async (context) => {
    const { character } = await start(context);
    const stream = character.stream({ sampleRate: RATE });
    stream.write('Hello th');
    stream.write({ audio: level(0.5) });
    stream.end({ audio: level(0.5), say: 'ere' });
    const whole = character.speak({ audio: level(1), sampleRate: RATE, say: 'Hello there' });
    for (const { words } of await Promise.all([stream, whole].map(outcomeOf))) assert.deepEqual(words, ['hello', 'there']);
    assert.equal((await lengthOf(whole)).toFixed(1), '1.0');
  });

  it('sends compressed audio as it is, however long', async (context) => {
    const { character, sent } = await start(context);
    const file = Buffer.concat([Buffer.from('fLaC'), Buffer.alloc(2 << 20, 'any bytes')]);
    character.speak({ audio: file, say: 'Hello' });
    await character.list();
    const [{ data: [speech] }, ...chunks] = sent.filter(({ type }) => type !== 'list');
    assert.deepEqual([speech.sampleRate, speech.encoding, chunks[0].say], [undefined, undefined, 'Hello']);
    assert.ok(Buffer.concat(chunks.map(({ audio = '' }) => Buffer.from(audio, 'base64'))).equals(file));
  });

  it('chooses a voice and a rate, for one utterance or for the character', async (context) => {
    const { character } = await start(context);
    const [{ name: voice, lang }] = (await character.list()).voices;
    const timed = (options) => lengthOf(character.say('This is a sentence.', { composition: 'REPLACE', ...options }));
    const usual = await timed({ voice, lang });
    assert.ok((await timed({ rate: 2 })) < 0.7 * usual);
    assert.match((await character.setVoice({ rate: 0.1 }))[0].message, /0.5 is used instead/);
    assert.ok((await timed()) > 1.5 * usual);
    await character.setVoice();
    assert.equal((await timed()).toFixed(3), usual.toFixed(3));
    await assert.rejects(character.setVoice({ lang: '!!' }), { code: 'refused', message: /^\/lang/ });
  });

  it('pauses and resumes, and learns the new times of what is queued', async (context) => {
    const { character } = await start(context);
    await assert.rejects(character.pause(), { code: 'refused' });
    const [speech, next] = [1, 2].map(() => character.speak({ audio: level(MINUTE), sampleRate: RATE }));
    await speech.reached('line:start');
    const before = await next.scheduled;
    await character.pause(speech);
    await sleep(200);
    const moved = new Promise((resolve) => next.on('scheduled', resolve));
    await character.resume();
    assert.ok((await moved).start > before.start + 0.1);
    await assert.rejects(character.resume({ handle: speech.handle }), { code: 'refused' });
    for (const type of ['pause', 'resume', 'voice']) await assert.rejects(character.perform({ type }).accepted, /not a block/);
  });
});
