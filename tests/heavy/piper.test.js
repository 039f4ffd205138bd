// Needs Piper and its two voices: scripts/test-heavy piper
import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { patient, scratch } from '../e2e/support.js';
import { assertTimed, loudness, oddText, openVoices, secondsOf, seeded } from '../e2e/voices.js';

const john = `${process.env.XDG_CACHE_HOME}/bmld/piper/voices/en_US-john-medium.onnx`;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

test('both voices time their words and phonemes, and repeat themselves exactly', patient, async (t) => {
  const voices = openVoices(t, ['piper:en_GB-cori-high', 'piper']);
  assert.deepEqual((await voices.list()).voices.slice(0, 2), [
    { name: 'piper:en_GB-cori-high', lang: 'en-GB' },
    { name: 'piper:en_US-john-medium', lang: 'en-US' },
  ]);
  const text = 'The happy puppy of the shopkeeper keeps a copy. It is upon the paper.';
  for (const lang of ['en-GB', 'en-US']) {
    const said = await voices.say(text, { lang });
    assertTimed(said, text);
    assert.ok(said.words[1].stressed && !said.words[0].stressed);
    // With Piper's times as they come, each p would fall on the vowel after it.
    const level = (pattern) => mean(said.phonemes.filter(({ value }) => pattern.test(value)).map((one) => loudness(said, one)));
    assert.ok(level(/^p/) < level(/^[aʌɒie]/) / 2, lang);
    const second = said.words[9];
    assert.equal(said.phonemes.find(({ start }) => start === second.start).value, 'ɪ');
    assert.deepEqual(await voices.say(text, { lang }), said);
  }
});

test('odd texts, rates, and letters that the voice cannot read', patient, async (t) => {
  const voices = openVoices(t, ['piper']);
  const below = seeded(3);
  for (let i = 0; i < 60; i++) {
    const text = oddText(below);
    assertTimed(await voices.say(text), text);
  }
  const length = async (rate) => secondsOf(await voices.say('Please pass the paper to me.', { rate }));
  assert.ok((await length(0.5)) > 1.5 * (await length(1)) && (await length(1)) > 1.4 * (await length(2)));
  assert.match((await voices.say('Say 你好')).warning, /cannot read "你好"/);
  assert.deepEqual((await voices.say('...')).samples, []);
});

test('a model is named by its file, and a damaged one is an error', patient, async (t) => {
  const [good, bad] = [scratch(t, 'mine.onnx'), scratch(t, 'bad.onnx')];
  symlinkSync(john, good);
  writeFileSync(bad, 'not a model');
  for (const model of [good, bad]) symlinkSync(`${john}.json`, `${model}.json`);
  const said = await openVoices(t, [`piper:${good}`]).say('Hello there');
  assert.equal(said.voice, 'piper:mine');
  assertTimed(said, 'Hello there');
  assert.match((await openVoices(t, [`piper:${bad}`]).list()).error, /^piper: cannot load .*bad\.onnx/);
});
