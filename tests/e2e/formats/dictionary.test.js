// A small made-up dictionary, from SiGML to joints. It covers what sigml-corpus.test.js and
// language/signs.test.js check on real signs, so that a clone without ../shared checks it too.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Vector3 } from 'three';
import { avatarPath } from '../../fixtures/avatars.js';
import { carry, findings, jointsOf } from '../models.js';
import { assertNoJerk, sigml } from '../signing.js';
import { inProject, jsonLines, render, run, validators } from '../support.js';

const FOLDER = inProject('tests/fixtures/signs');
const signs = readFileSync(`${FOLDER}/made-up.sigml`, 'utf8').match(/<hamgestural_sign[^]*?<\/hamgestural_sign>/g);
const converted = run(['convert', '-'], signs.map((sign) => sigml(sign)).join('\n'));
const messages = Object.fromEntries(jsonLines(converted.stdout).map((message) => [message.data[0].gloss, message]));

/** For each sign, its first handshape and place, and its motions with their directions. */
const READINGS = {
  IDEA: ['FINGER_2', 'FOREHEAD', []],
  SPEAK: ['FINGER_23', 'CHIN', ['DIRECTED O']],
  WIDE: ['FLAT', 'CHEST', ['DIRECTED R']],
  KNOCK: ['FIST', 'SHOULDER_LINE', ['DIRECTED O', 'DIRECTED I', 'DIRECTED O']],
  STIR: ['PINCH_12', 'STOMACH', ['CIRCULAR U']],
  SNOW: ['FINGER_2345', 'SHOULDER_LINE', ['DIRECTED D', 'FINGERPLAY']],
  MAYBE: ['FLAT', 'CHEST', ['WRIST']],
  ROOF: ['FINGER_2', 'CHEST', []],
};

test('every sign becomes a valid message, with its handshape, place and motions', () => {
  assert.deepEqual([converted.status, converted.stderr, Object.keys(messages)], [0, '', Object.keys(READINGS)]);
  for (const [gloss, message] of Object.entries(messages)) {
    const gestures = message.data.filter(({ hand }) => hand && hand !== 'LEFT').sort((a, b) => a.start - b.start);
    const first = (key) => gestures.find((gesture) => gesture[key])[key];
    const motions = gestures.filter(({ motion }) => motion).map(({ motion, direction = '' }) => `${motion} ${direction}`.trim());
    assert.ok(validators.behaviours(message), gloss);
    assert.deepEqual([first('handshape'), first('locationBodyArm'), motions], READINGS[gloss], gloss);
  }
});

test('loose spellings play as clean ones do, and a key that no spelling explains is warned of', () => {
  const clean = { type: 'gesture', hand: 'BOTH', lrSym: true, locationBodyArm: 'CHIN', side: 'R', srcFinger: '2', srcLocation: 'TIP', attackPeak: 0.4 };
  const { attackPeak, ...rest } = clean;
  const loose = { ...rest, lrSym: 'true', side: 'r', srcLocation: 'tip', attackpeak: attackPeak };
  assert.deepEqual([clean, loose].map((gesture) => validators.behaviours({ type: 'behaviours', data: [gesture] })), [true, false]);
  assert.deepEqual(render([loose], '--fps', '10').lines, render([clean], '--fps', '10').lines);
  assert.deepEqual(render([{ ...loose, lrSim: true }], '--fps', '1').ofType('accepted')[0].warnings.map(({ path }) => path), ['/0/lrSim']);
});

test('appended signs, and a sentence from the dictionary, come in order and never jerk a joint', () => {
  const gloss = Object.keys(READINGS);
  const appended = render(gloss.map((id) => JSON.stringify({ ...messages[id], id, composition: 'APPEND' })).join('\n'));
  assert.deepEqual(appended.ofType('progress').filter(({ sync }) => sync === 'end').map(({ id }) => id), gloss);
  assertNoJerk(appended.ofType('frame'));
  const sentence = render({ type: 'sign', id: 's', gloss }, '--signs', FOLDER);
  assert.deepEqual(sentence.ofType('progress').map(({ sync }) => sync.slice(2)).filter((name) => gloss.includes(name)), gloss);
  assertNoJerk(sentence.ofType('frame'));
});

test('on another avatar, fingertips reach their places and strokes go their way', () => {
  const avatar = avatarPath('posed.glb');
  const { sites } = findings(avatar);
  const framesOf = (gloss) => {
    const { ofType } = render(messages[gloss], '--avatar', avatar, '--no-idle', '--fps', '30');
    const held = ofType('frame').filter(({ t }) => t > 0.4 && t < ofType('accepted')[0].end - 0.4);
    return held.map((frame) => jointsOf(ofType('rig')[0], frame));
  };
  const tip = (joints, side = 'right') => carry(joints[`${side}IndexDistal`], sites[`${side}IndexTip`]);
  const nearest = (gloss, target) => Math.min(...framesOf(gloss).map((joints) => tip(joints).distanceTo(target(joints))));
  assert.ok(nearest('IDEA', ({ head }) => carry(head, sites.FOREHEAD.point)) < 0.02);
  assert.ok(nearest('SPEAK', ({ head }) => carry(head, sites.CHIN.point)) < 0.02);
  assert.ok(nearest('ROOF', (joints) => tip(joints, 'left')) < 0.015);
  for (const [gloss, hand, way] of [['SPEAK', 'right', [0, 0, 1]], ['WIDE', 'right', [-1, 0, 0]], ['WIDE', 'left', [1, 0, 0]], ['SNOW', 'left', [0, -1, 0]]]) {
    const along = framesOf(gloss).map((joints) => joints[`${hand}Hand`].at.dot(new Vector3(...way)));
    const metres = Math.max(...along.map((value, index) => value - Math.min(...along.slice(0, index + 1))));
    assert.ok(metres > 0.08, `${gloss}: the ${hand} hand goes ${metres} m`);
  }
});
