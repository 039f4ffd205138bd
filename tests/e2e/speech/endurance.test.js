// Long talk on real avatars. TALK_MINUTES sets how much each gets; scripts/test-heavy gives them an hour.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { avatarPath, needsAvatars } from '../../fixtures/avatars.js';
import { jointsOf } from '../models.js';
import { streamed } from '../players.js';
import { degreesBetween } from '../signing.js';
import { Skin } from '../skin.js';
import { inBuild } from '../support.js';
import { chatter } from '../talk.js';

const MINUTES = Number(process.env.TALK_MINUTES ?? 0.25);
const FPS = 60;
const SEATED_SECONDS = 1; // sitting down is over, and the talk begins
const SIDES = ['left', 'right'];

/** The most that is allowed of each. A hand's points are on its bones, so they are a finger apart when it touches. */
const LIMITS = {
  'cm inside the body': 1,
  'cm inside the other hand': 0,
  'degrees a second of a joint': 1200,
  'metres a second squared of a wrist': 60,
};
const FINGER_METRES = 0.012;

/** Most takes are as lively as can be. Some are quieter, and some are seated. */
function takeOf(seed, seconds) {
  const sitting = seed % 5 === 4 ? [{ type: 'postureShift', stance: 'SITTING', end: SEATED_SECONDS }] : [];
  return [...sitting, { type: 'speech', expressivity: [1, 1, 0.6, 1, 1, 0.3, 1][seed % 7], words: chatter(seconds, seed), start: SEATED_SECONDS }];
}

function measure(skin, frames, note) {
  const wrists = [];
  frames.forEach((frame, index) => {
    const joints = jointsOf(skin.rig, frame);
    const [left, right] = SIDES.map((side) => skin.hand(joints, side));
    const { depth, bone } = skin.deepest(joints, [...left, ...right]);
    note('cm inside the body', 100 * depth, `${bone} at ${frame.t} s`);
    const gap = Math.min(...left.flatMap((point) => right.map((other) => point.distanceTo(other))));
    note('cm inside the other hand', 100 * (FINGER_METRES - gap), `${frame.t} s`);
    for (const [name, rotation] of Object.entries(index ? frame.joints : {})) {
      if (!name.endsWith('Eye')) note('degrees a second of a joint', FPS * degreesBetween(frames[index - 1].joints[name], rotation), `${name} at ${frame.t} s`);
    }
    wrists.push([left[0], right[0]]);
    for (const side of index >= 2 ? [0, 1] : []) {
      const [a, b, c] = wrists.slice(-3).map((pair) => pair[side]);
      note('metres a second squared of a wrist', FPS ** 2 * a.clone().add(c).addScaledVector(b, -2).length(), `${frame.t} s`);
    }
  });
}

for (const file of ['character.glb', 'brunette.glb', 'valid-casual.glb', 'vroid.vrm', 'godette.vrm']) {
  const isBuiltIn = file === 'character.glb';
  test(`in talk on ${file}, no hand enters the body or the other hand, and nothing snaps`, isBuiltIn ? {} : needsAvatars(file), async (context) => {
    const path = isBuiltIn ? inBuild('web/character.glb') : avatarPath(file);
    const skin = await Skin.of(path);
    const worst = {};
    for (let seed = 0; seed < MINUTES; seed++) {
      const { frames } = streamed(takeOf(seed, 60 * Math.min(MINUTES, 1)), '--avatar', path, '--seed', `${seed}`, '--fps', `${FPS}`);
      measure(skin, frames.filter(({ t }) => t >= SEATED_SECONDS), (what, value, where) => {
        if (!(value <= worst[what]?.value)) worst[what] = { value, where: `seed ${seed}, ${where}` };
      });
    }
    const lines = Object.entries(worst).map(([what, { value, where }]) => `${value.toFixed(1)} ${what} (${where})`);
    context.diagnostic(lines.join('; '));
    assert.ok(Object.entries(LIMITS).every(([what, limit]) => worst[what].value <= limit), lines.join('\n'));
  });
}
