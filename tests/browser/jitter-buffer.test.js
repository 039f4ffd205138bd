// The jitter buffer, on a clock of our own. A frame's weight `time` is its t, so poses can be checked.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './support.js';

const { JitterBuffer } = await importSource('web/src/jitter-buffer.ts');
const { poseBetween } = await importSource('web/src/pose.ts');
const { facePoseBetween } = await importSource('web/src/face/pose.ts');

const FPS = 30;
const DISPLAY_HERTZ = 144;
const OFFSET_SECONDS = 5000;

/** Plays for a time. `arrival` says when a frame comes, and `isDrawn` whether a picture is asked for. */
function play(seconds, arrival, isDrawn = () => true) {
  const buffer = new JitterBuffer(poseBetween);
  buffer.reset({ weights: {}, joints: {} });
  const shown = [];
  let seq = 0;
  for (let now = 0; now < seconds; now += 1 / DISPLAY_HERTZ) {
    for (; arrival(seq / FPS) <= now; seq++) {
      const t = seq / FPS;
      buffer.add({ t, weights: { time: t }, joints: {} }, OFFSET_SECONDS + arrival(t));
    }
    const pose = isDrawn(now) && buffer.sample(OFFSET_SECONDS + now);
    if (pose) shown.push({ now, time: pose.weights.time, behind: (seq - 1) / FPS - pose.weights.time });
  }
  return shown;
}

function assertSmoothFrom(from, shown, mostBehindSeconds) {
  const settled = shown.filter(({ now }) => now > from);
  assert.ok(settled.length > DISPLAY_HERTZ);
  for (const [index, { now, time, behind }] of settled.slice(1).entries()) {
    const speed = (time - settled[index].time) * DISPLAY_HERTZ;
    assert.ok(Math.abs(speed - 1) < 0.06, `speed ${speed} at ${now}`);
    assert.ok(behind < mostBehindSeconds, `${behind} s behind at ${now}`);
  }
}

test('frames are shown evenly at the display rate, about one frame late', () => {
  assertSmoothFrom(1, play(5, (t) => t), 0.045);
});

test('frames that come in bursts are shown evenly', () => {
  assertSmoothFrom(4, play(10, (t) => Math.ceil(t / 0.11) * 0.11), 0.16);
});

for (const rate of [0.999, 1.001]) {
  test(`a daemon whose clock runs at ${rate} neither starves the buffer nor fills it`, () => {
    assertSmoothFrom(1, play(200, (t) => t / rate), 0.05);
  });
}

test('a tab that was hidden goes on from the present', () => {
  assertSmoothFrom(60, play(62, (t) => t, (now) => now < 2 || now > 60), 0.045);
});

test('a page that was frozen does not replay what it missed', () => {
  const shown = play(70, (t) => (t > 2 && t < 60 ? 60 : t), (now) => now < 2 || now > 60);
  assertSmoothFrom(60, shown, 0.25);
  assertSmoothFrom(67, shown, 0.045);
});

test('when frames stop, the last one is held for a moment, and then eases to rest', () => {
  const shown = play(5, (t) => (t <= 2 ? t : Infinity)).filter(({ now }) => now > 2.2);
  assert.deepEqual([shown.find(({ now }) => now > 2.7).time, shown.at(-1).time], [2, 0]);
  const steps = shown.slice(1).map(({ time }, index) => shown[index].time - time);
  assert.ok(steps.every((step) => step >= 0 && step < 0.05));
});

test('a slow page that draws before it reads its messages does not show the rest', () => {
  const shown = play(20, (t) => Math.ceil(t / 3) * 3 + 0.01, (now) => now % 1.5 < 1 / DISPLAY_HERTZ);
  assert.ok(shown.length > 10 && shown.slice(1).every(({ now, time }) => time > now - 3.6));
});

test('rotations go the short way at an even pace, and what is left out is at rest', () => {
  const RADIANS = Math.PI / 180;
  const aboutY = (degrees) => [0, Math.sin((degrees / 2) * RADIANS), 0, Math.cos((degrees / 2) * RADIANS)];
  const negated = (rotation) => rotation.map((value) => -value);
  const from = { t: 0, weights: { constructor: 1 }, joints: { neck: aboutY(40), jaw: aboutY(30) } };
  const joints = { head: negated(aboutY(160)), jaw: negated(aboutY(30)) };
  const pose = poseBetween(from, { t: 4, weights: { jawOpen: 1 }, joints, hips: [0.04, 0, -0.08] }, 1);
  assert.deepEqual(pose.hips, [0.01, 0, -0.02]);
  assert.deepEqual(pose.weights, { constructor: 0.75, jawOpen: 0.25 });
  for (const [joint, degrees] of Object.entries({ head: 40, neck: 30, jaw: 30 })) {
    const error = Math.hypot(...aboutY(degrees).map((value, axis) => value - pose.joints[joint][axis]));
    assert.ok(error < 1e-6, `${joint} is ${pose.joints[joint]}`);
  }
});

test('a layer glides and keeps its frame, but is not seen on its way back to the start of a loop', () => {
  const layer = (frame, y, scale, opacity) => ({ frame, x: 0, y, rotation: 0, scale, opacity });
  const from = { t: 0, layers: { mouth: layer(3, 0, 1, 1), drop: layer(0, 70, 0.9, 0.02) } };
  const to = { t: 4, layers: { mouth: { ...layer(7, 8, 1, 1), scaleY: 3 }, drop: layer(0, 0, 0, 1) } };
  const { mouth, drop } = facePoseBetween(from, to, 3).layers;
  assert.deepEqual(mouth, { ...layer(3, 6, 1, 1), scaleY: 2.5 });
  assert.deepEqual(drop, from.layers.drop);
});
