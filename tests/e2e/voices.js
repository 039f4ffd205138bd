// Runs server/voice/voices.h, through tests/unit/voices_driver.c.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { inBuild, watch } from './support.js';

/** A program that speaks in lines of JSON. When the test is over it must end, having written nothing to stderr. */
export function jsonProcess(context, path, args = [], env = {}) {
  const child = spawn(path, args, { env: { ...process.env, ...env } });
  const errors = watch(child.stderr);
  const closed = once(child, 'close');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  context.after(async () => {
    child.stdin.end();
    await closed;
    assert.equal(errors.text, '');
  });
  const read = async () => JSON.parse((await lines.next()).value ?? assert.fail(`it ended: ${errors.text}`));
  const send = (request) => child.stdin.write(`${JSON.stringify(request)}\n`);
  return { child, closed, read, send, ask: (request) => (send(request), read()) };
}

export function openVoices(context, flags = [], env = {}) {
  const driver = jsonProcess(context, inBuild('voices-driver'), flags, env);
  return {
    ...driver,
    list: () => driver.ask({}),
    choose: (voice, lang) => driver.ask({ voice: voice ?? null, lang }),
    say: (text, more) => driver.ask({ text, words: text.split(' '), ...more }),
  };
}

export const secondsOf = ({ samples, sampleRate }) => samples.length / sampleRate;

export function loudness({ samples, sampleRate }, { start, end }) {
  const part = samples.slice(Math.round(start * sampleRate), Math.round(end * sampleRate));
  return Math.sqrt(part.reduce((sum, sample) => sum + sample * sample, 0) / part.length);
}

/** Checks that each word is timed, in order and within the audio. */
export function assertTimed(utterance, text) {
  assert.equal(utterance.error, undefined, text);
  assert.deepEqual(utterance.words.map(({ value }) => value), text.split(' '));
  for (const timings of [utterance.words, utterance.phonemes]) {
    const times = [0, ...timings.flatMap(({ start, end }) => [start, end]), secondsOf(utterance) + 1e-6];
    assert.deepEqual(times, [...times].sort((a, b) => a - b), text);
  }
}

/** Whole numbers below a limit, the same for a seed. */
export function seeded(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

const oddWords = `of the in a I am such as well-known it's "so" (yes) ok? no! and, U.S.A. 1984 3.5 café naïve — - ... ; [[x]] <b> 😀`.split(' ');

export const oddText = (below) => [...Array.from({ length: below(7) }, () => oddWords[below(oddWords.length)]), 'map'].join(' ');
