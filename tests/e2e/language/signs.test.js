// A real dictionary: 1,754 signs of Sign Language of the Netherlands, from upf-gti/performs (Apache-2.0).
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertNoJerk } from '../signing.js';
import { inProject, jsonLines, program, render, run, validators } from '../support.js';

const path = inProject('../shared/signs/ngt.jsonl');
const options = { skip: !existsSync(path) && '../shared/signs is absent' };
const messages = options.skip ? [] : jsonLines(readFileSync(path, 'utf8')).map(({ message }) => message);
const asFile = (list) => list.map((message) => JSON.stringify(message)).join('\n');

/** The dictionary's loose spellings, made clean. */
const tidy = (message) =>
  JSON.parse(JSON.stringify(message).replaceAll('"attackpeak"', '"attackPeak"').replaceAll('"true"', 'true')
    .replaceAll('"tip"', '"TIP"').replaceAll('-0.0001', '0')
    .replace(/(?<=ide":)"[lr]+"/g, (side) => side.toUpperCase()));

test('every sign is accepted, and is warned of only where the schema refuses it too', options, () => {
  const { status, stdout } = run(['check', '-'], asFile(messages));
  assert.equal(status, 0);
  const faults = {};
  const faulty = new Set();
  for (const [, line, key] of stdout.matchAll(/^standard input:(\d+): warning: \/data\/\d+\/(\w+): /gm)) {
    faults[key] = (faults[key] ?? 0) + 1;
    faulty.add(line - 1);
  }
  assert.deepEqual(faults, { seconDirection: 6, oiSym: 4, palmor: 6, sentInt: 1 });
  messages.forEach((message, index) => assert.equal(validators.behaviours(tidy(message)), !faulty.has(index), `sign ${index}`));
});

test('a long run of appended signs never turns a joint faster than 1,500 degrees a second', options, () => {
  const sentence = messages.filter((_, index) => index % 20 === 0).map((message) => ({ ...message, composition: 'APPEND' }));
  const { status, ofType } = render(asFile(sentence));
  assert.equal(status, 0);
  assert.equal(ofType('progress').filter(({ sync }) => sync === 'end').length, sentence.length);
  assertNoJerk(ofType('frame'));
});

test('a sample of the signs passes the judge, on brunette', options, () => {
  const judge = inProject('../shared/judge/signs.mjs');
  const { status, stdout } = spawnSync(process.execPath, [judge, program, '--every', '45', '--list'], { encoding: 'utf8' });
  assert.match(stdout, /plays 0, numbers 0, pop 0, .* rate 0/);
  assert.equal(status, 0, stdout);
});
