// Several avatars in one daemon, and the files that it serves.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HELD, Model } from '../models.js';
import { endOf, isFrame, patient, render, run, serve } from '../support.js';

const prefixed = (prefix) => new Model().renameShapes((name) => prefix + name).save(`${prefix}glb`);
const FLAGS = ['--avatar', prefixed('ann.'), '--avatar', `robot=${prefixed('bob.')}`];
const SHUT = { type: 'faceLexeme', lexeme: 'EYES_CLOSED', ...HELD, relax: 600, end: 601 };
const isRig = ({ type }) => type === 'rig';

test('a character wears the avatar of its own name, or else the first', patient, async (context) => {
  const daemon = await serve(context, FLAGS);
  for (const path of ['/', '/characters/robot', '/characters/builtin']) await daemon.connect(path);
  const { gestures, voices, ...cast } = await (await daemon.connect('/characters/x')).ask({ type: 'list', id: 'q' });
  assert.ok(gestures.includes('WAVE') && voices.length > 0);
  assert.deepEqual(cast, {
    type: 'cast', id: 'q', avatars: ['ann', 'robot', 'builtin'],
    faces: ['emoji', 'pig'],
    characters: [['default', 'ann'], ['robot', 'robot'], ['builtin', 'builtin'], ['x', 'ann']]
      .map(([name, avatar]) => ({ name, avatar })),
  });
});

test('changing avatar ends the blocks, and each watcher gets the new rig before its frames', patient, async (context) => {
  const daemon = await serve(context, FLAGS);
  const [watcher, sender, other] = await Promise.all(['/', '/', '/characters/other'].map((path) => daemon.connect(path)));
  await watcher.ask({ type: 'subscribe' });
  await sender.ask({ type: 'behaviours', id: 'old', data: [SHUT] });
  await watcher.first((message) => isFrame(message) && message.weights['ann.eyeBlinkLeft'] === 1);

  assert.equal((await sender.ask({ type: 'avatar', name: 'ann' })).avatar.name, 'ann');
  assert.deepEqual((await sender.drain()).filter(endOf('old')), []);

  assert.equal((await (await daemon.post('{"type":"avatar","name":"robot"}')).json()).avatar.name, 'robot');
  assert.equal((await sender.first(endOf('old'))).interrupted, true);
  assert.equal((await watcher.first(isRig)).avatar.name, 'robot');
  await sender.ask([SHUT]);
  const seen = await watcher.until(({ weights }) => weights['bob.eyeBlinkLeft'] === 1);
  assert.deepEqual(seen.flatMap(({ weights }) => Object.keys(weights)).filter((name) => !name.startsWith('bob.')), []);
  assert.equal((await other.ask({ type: 'subscribe' })).avatar.name, 'ann');
});

test('render changes avatar too, and an unknown one is an error that names the nearest', () => {
  const changed = render('{"type":"avatar","name":"builtin","at":0.5}', ...FLAGS);
  assert.deepEqual(changed.ofType('rig').map(({ avatar }) => avatar.name), ['ann', 'builtin']);
  const refused = render({ type: 'avatar', name: 'robt', id: 'a' }, ...FLAGS);
  assert.equal(refused.status, 1);
  assert.equal(refused.ofType('error')[0].id, 'a');
  assert.match(refused.stderr, /error: \/name: no avatar named "robt".*the nearest is "robot"/);
});

test('two avatars cannot have one name, and overrides need an avatar', () => {
  assert.match(run(['render', ...FLAGS, ...FLAGS, '-'], '[]').stderr, /name "ann" is taken; .*NAME=FILE/);
  assert.equal(run(['render', '--overrides', 'o.json', '-'], '[]').status, 2);
});

test('a model is served whole, and HEAD gives its length alone', patient, async (context) => {
  const daemon = await serve(context, FLAGS);
  const { avatar } = await (await daemon.connect()).ask({ type: 'subscribe' });
  const url = `${daemon.url.replace('ws:', 'http:')}${avatar.url}?v=1`;
  const wanted = new Model().renameShapes((name) => `ann.${name}`).glb();
  const responses = await Promise.all([fetch(url), fetch(url), fetch(url, { method: 'HEAD' })]);
  const bodies = await Promise.all(responses.map(async (response) => Buffer.from(await response.arrayBuffer())));
  assert.deepEqual(bodies.map((body) => body.length && body.equals(wanted)), [true, true, 0]);
  assert.equal(responses[2].headers.get('content-length'), `${wanted.length}`);
  assert.equal((await daemon.post('[]', avatar.url)).status, 404);
});
