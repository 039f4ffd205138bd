// Files and frames of release 0.1.0, read by today's program.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Vector3 } from 'three';
import { importSource } from '../browser/source.js';
import { carry, findings, folder, jointsOf, play } from '../e2e/models.js';
import { jawOf } from '../e2e/sound.js';
import { inBuild, inProject, isFrame, jsonLines, patient, render, serve } from '../e2e/support.js';
import { decodeFrame as decodeAsReleased } from './stored/decode-frame.js';

const stored = (name) => inProject(`tests/release/stored/${name}`);
const read = (name) => readFileSync(stored(name), 'utf8');
const MODEL = inBuild('web/character.glb');
const OVERRIDES = ['--overrides', stored('overrides.json')];
const TOUCHING_METRES = 0.025;

/** Renders input that must cause no error and no warning. */
function playCleanly(input, ...flags) {
  const result = render(input, ...flags);
  assert.deepEqual([result.status, result.stderr, result.lines.flatMap(({ warnings, errors }) => warnings ?? errors ?? [])], [0, '', []]);
  return { ...result, frameAt: (time) => result.ofType('frame').find(({ t }) => t >= time) };
}

/** Asserts that the right index fingertip is on one of the head's sites. */
function assertTouches(rig, frame, site, { sites } = findings()) {
  const joints = jointsOf(rig, frame);
  const gap = carry(joints.rightIndexDistal, sites.rightIndexTip).distanceTo(carry(joints.head, sites[site].point));
  assert.ok(gap < TOUCHING_METRES, `the fingertip is ${gap} m from ${site}`);
}

/** Drops the keys that `released` lacks, since later releases may add keys. */
const withKeysOf = (released, message) => Object.fromEntries(Object.keys(released ?? message).map((key) => [key, message[key]]));

test('a recording of version 2 gives the events, the voice and the poses that it gave', () => {
  copyFileSync(MODEL, join(folder, 'guest.glb'));
  for (const name of ['overrides.json', 'gestures']) cpSync(stored(name), join(folder, name), { recursive: true });
  const { lines, ofType, frameAt } = playCleanly(read('recording-2.jsonl').replaceAll('/srv/bmld', folder));
  const released = jsonLines(read('recording-2.events.jsonl'));
  const events = lines.filter(({ type }) => ['accepted', 'scheduled', 'progress'].includes(type));
  assert.deepEqual(events.map((event, index) => withKeysOf(released[index], event)), released);

  const timeOf = (id, sync) => released.find((event) => event.id === id && event.sync === sync).t;
  const [guest, builtin] = ofType('rig');
  assert.deepEqual(ofType('rig').map(({ avatar }) => avatar.name), ['guest', 'builtin']);
  assert.ok(jawOf(frameAt(timeOf('say', 'line:hi') + 0.08)) > 0.08 && jawOf(frameAt(timeOf('stream', 'line:ah') + 0.08)) > 0.08);
  const { rightIndexProximal: knuckle, rightIndexDistal: tip } = jointsOf(guest, frameAt(timeOf('say', 'point:stroke') + 0.4));
  const offTarget = tip.at.clone().sub(knuckle.at).angleTo(new Vector3(-2, 1.5, 1).sub(knuckle.at));
  assert.ok(offTarget < 0.15, `the finger points ${offTarget} radians from the lamp`);
  assertTouches(builtin, frameAt(timeOf('salute', 'hand:stroke') + 0.3), 'FOREHEAD');

  const wav = join(folder, 'voice.wav');
  playCleanly(read('recording-2.jsonl').replaceAll('/srv/bmld', folder), '--wav', wav);
  const { audio } = JSON.parse(jsonLines(read('recording-2.jsonl')).find(({ event }) => event === 'voiced').text);
  assert.ok(readFileSync(wav).includes(Buffer.from(audio, 'base64')), 'the recorded voice is not in the WAV');
});

test('a recording of version 1 plays its own character, with no idle sway', () => {
  const { ofType, frameAt } = playCleanly(read('recording-1.jsonl'), '--duration', '5');
  assert.deepEqual(ofType('progress').map(({ id, sync, t }) => `${id} ${sync} ${t}`), [
    'touch start 0.25', 'touch hand:start 0.25', 'touch hand:attackPeak 1.25', 'touch hand:relax 1.75', 'touch hand:end 2.25', 'touch end 2.25',
  ]);
  assertTouches(ofType('rig')[0], frameAt(1.5), 'CHIN');
  assert.deepEqual([frameAt(5).joints.spine, frameAt(5).hips], [frameAt(0).joints.spine, undefined]);
});

test('overrides change the bones, shapes, gains and sites that they name', () => {
  const found = findings(MODEL, ...OVERRIDES);
  const { bones, shapes, sites, speech, gaze, warnings } = found;
  assert.deepEqual([bones.jaw, bones.head.name, speech, gaze, warnings], [undefined, 'head', 'shapes', 'shapes', '']);
  assert.deepEqual([shapes.cheekPuff, shapes.browInnerUp, shapes.mouthLeft, shapes.jawOpen],
    [{ cheekPuffLeft: 1, cheekPuffRight: 0.5 }, { tongueOut: 1 }, undefined, { jawOpen: 0.5 }]);
  assert.deepEqual([sites.CHIN.point, sites.CHEST.point, sites.leftIndexTip], [[0, 1.5, 0.2], [0, 1.3, 0.15], [0.8, 1.4, 0]]);
  const touch = { type: 'gesture', locationBodyArm: 'CHIN', srcContact: '2_TIP', handshape: 'FINGER_2', attackPeak: 1, relax: 2, end: 3 };
  const { rig, frames } = play(MODEL, touch, ...OVERRIDES);
  assertTouches(rig, frames[15], 'CHIN', found);
});

test('a face definition follows the mood, the emotion and its own animation', () => {
  const held = { attackPeak: 0.2, relax: 3, end: 3.5 };
  const layersIn = (message) => playCleanly(message, '--face', stored('face.json'), '--fps', '10', '--duration', '2').ofType('frame').map(({ layers }) => layers);
  const resting = layersIn([]);
  assert.deepEqual([resting[0].head.x, resting[0].head.y, resting[0].eyes.frame, resting[0].beak.frame], [10, 20, 'open', 2]);
  assert.ok(resting.every(({ tuft }) => [5, 10, -5].includes(tuft.rotation)));
  const happy = layersIn({ type: 'face', emotion: 'HAPPINESS', ...held });
  assert.deepEqual([happy[10].beak.frame, happy[10].beak.scaleY, happy[10].head.y], [3, 1.475, 12]);
  assert.equal(layersIn({ type: 'face', emotion: 'FEAR', ...held })[10].eyes.frame, 'wide');
  const { eyes } = layersIn({ type: 'animation', name: 'ROOSTING' })[5];
  assert.deepEqual([eyes.frame, eyes.opacity], ['shut', 0.5]);
});

test('a gesture file gives its sync points, its touch and its face', () => {
  const { ofType, frameAt } = playCleanly([{ type: 'gesture', id: 'g', lexeme: 'SALUTE' }], '--gestures', stored('gestures'), '--fps', '10');
  assert.deepEqual(ofType('progress').filter(({ sync }) => sync.startsWith('g:')).map(({ t }) => t), [0, 0.6, 0.6, 1.2, 1.8, 1.8, 2.5]);
  assertTouches(ofType('rig')[0], frameAt(1.5), 'FOREHEAD');
  assert.ok(frameAt(1.5).weights.browDownLeft > 0.5);
});

function assertSameFrame(decoded, json, rig) {
  const numbersOf = ({ joints, hips = [0, 0, 0] }) => [...hips, ...rig.joints.flatMap(({ name }) => joints[name] ?? [0, 0, 0, 1])];
  const wanted = numbersOf(json);
  assert.deepEqual([decoded.seq, decoded.t], [json.seq, json.t]);
  numbersOf(decoded).forEach((value, index) => assert.ok(Math.abs(value - wanted[index]) < 3e-4, `number ${index} at ${json.t} s`));
  for (const name of rig.weights) assert.ok(Math.abs((decoded.weights[name] ?? 0) - (json.weights[name] ?? 0)) <= 1 / 255, name);
}

test("today's client library reads the release's binary frame", async () => {
  const { decodeFrame } = await importSource('web/src/binary.ts');
  const { rig, json, binary } = JSON.parse(read('frame.json'));
  assertSameFrame(decodeFrame(Buffer.from(binary, 'base64'), rig), json, rig);
});

test("the release's decoder reads today's binary frames", patient, async (context) => {
  const daemon = await serve(context, ['--fps', '20', '--gestures', stored('gestures')]);
  const [plain, binary] = [await daemon.connect(), await daemon.connect()];
  const { start } = await plain.ask({ type: 'gesture', lexeme: 'SALUTE', end: 3600, stroke: 0.7 });
  const rig = await binary.ask({ type: 'subscribe', format: 'binary' });
  await plain.ask({ type: 'subscribe' });
  // Either socket may skip a frame on a busy machine, so each is read up to the other's newest.
  let [json, decoded] = [await plain.first((frame) => isFrame(frame) && frame.t > start + 1), { seq: -1 }];
  while (decoded.seq !== json.seq) {
    if (decoded.seq < json.seq) decoded = decodeAsReleased((await binary.first(({ data }) => data)).data, rig);
    else json = await plain.first(isFrame);
  }
  assert.ok(decoded.weights.browDownLeft > 0.1 && decoded.joints.rightLowerArm);
  assertSameFrame(decoded, json, rig);
});
