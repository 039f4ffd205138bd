// The emoji against its specification. Tables are read from that text; loops are written out here.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inProject, jsonLines, run } from '../support.js';

const SPECIFICATION = inProject('../shared/spec/emoji-face.txt');
const withSpecification = { skip: !existsSync(SPECIFICATION) && '../shared/spec is absent' };

const moodAt = (mood, at = 0) => ({ type: 'faceVA', valaro: [(mood - 50) / 50, 0], shift: true, end: 0, at });

/** The layers of every frame. */
function renderLayers(messages, fps, duration, ...flags) {
  const args = ['render', '--face', 'emoji', '--fps', `${fps}`, '--duration', `${duration}`, ...flags, '-'];
  const { stdout, status } = run(args, messages.map((message) => JSON.stringify(message)).join('\n') || '[]');
  assert.equal(status, 0);
  return jsonLines(stdout).filter(({ type }) => type === 'frame').map(({ layers }) => layers);
}

/** The face at rest in each mood. */
const stills = (moods) => renderLayers(moods.map((mood, index) => moodAt(mood, index)), 1, moods.length, '--no-idle').slice(1);

function near(actual, expected, tolerance, what) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}, not ${expected}`);
}

/** At every half point of mood, each table must give its nearest entry, and the lower on a tie. */
function assertFollowsTables([heat, eyeY, eyeX, smile, mouth, mouthY]) {
  const moods = Array.from({ length: 201 }, (_, index) => index / 2);
  stills(moods).forEach((face, index) => {
    const mood = moods[index];
    const distance = ([input]) => Math.abs(input - mood) + (input > mood ? 1e-6 : 0);
    const nearest = (table) => table.reduce((best, entry) => (distance(entry) < distance(best) ? entry : best))[1];
    const placed = ({ frame, x, y }) => [frame, x, y];
    assert.deepEqual(
      [mood, face.heat.opacity, ...[face.heat, face.leftEye, face.rightEye, face.mouth].map(placed)],
      [
        mood,
        nearest(heat),
        [0, 0, 0],
        [nearest(smile), 37 - nearest(eyeX), 40 + nearest(eyeY)],
        [nearest(smile), 67 + nearest(eyeX), 40 + nearest(eyeY)],
        [nearest(mouth), 23, 66 + nearest(mouthY)],
      ],
    );
  });
}

test("the face follows the specification's tables", withSpecification, () => {
  const tables = readFileSync(SPECIFICATION, 'utf8').match(/\[\d+,[\d.]+\]( ?, ?\[\d+,[\d.]+\]){4,}/g);
  assert.equal(tables.length, 6);
  assertFollowsTables(tables.map((text) => JSON.parse(`[${text}]`)));
});

test('the face follows the tables in its own definition', () => {
  const { rules } = JSON.parse(readFileSync(inProject('faces/emoji.json'), 'utf8'));
  const tableOf = ([layer, key]) => rules.find((rule) => !rule.when && rule.layers.includes(layer) && rule[key]?.steps)[key].steps;
  assertFollowsTables([['heat', 'opacity'], ['rightEye', 'y'], ['rightEye', 'x'], ['rightEye', 'frame'], ['mouth', 'frame'], ['mouth', 'y']].map(tableOf));
});

test('the brows and the sweat are modulated: linear, and level beyond the ends', () => {
  // mood, brows' opacity and offset, and the two bubbles' opacity
  const rows = [
    [0, 1, 3, 1, 1], [15, 1, 3, 1, 1], [16.5, 0.5, 2.1, 0.85, 0.85], [18, 0, 1.2, 0.7, 0.7], [20, 0, 0, 0.5, 0.5],
    [25, 0, 0, 0, 0], [50, 0, 0, 0, 0], [80, 0, 0, 0, 0], [85, 0, 0, 0, 0.25], [50, 0, 0, 0, 0], [100, 0, 0, 0, 1],
  ];
  const faces = stills(rows.flatMap(([mood]) => [50, mood])).filter((_, index) => index % 2 === 1);
  rows.forEach(([mood, opacity, offset, ...sweat], index) => {
    const { leftBrow, rightBrow, sweat1, sweat2 } = faces[index];
    const brow = { frame: 0, y: 28 + offset, rotation: -10, scale: 1, opacity };
    assert.deepEqual([mood, leftBrow], [mood, { ...brow, x: 21 - offset }]);
    assert.deepEqual([mood, rightBrow], [mood, { ...brow, x: 60 + offset, scaleX: -1 }]);
    assert.deepEqual([mood, sweat1.opacity, sweat2.opacity], [mood, ...sweat]);
  });
});

test('the input is 50 + 50 × valence × amount', () => {
  const mouthOf = (face) => renderLayers([{ type: 'face', ...face, shift: true, end: 0 }], 1, 1)[1].mouth.frame;
  assert.equal(mouthOf({ emotion: 'HAPPINESS' }), 1);
  assert.equal(mouthOf({ emotion: 'HAPPINESS', amount: 0.5 }), 5); // 73.75
  assert.equal(mouthOf({ emotion: 'SURPRISE', amount: 1.1 }), 8); // 62.1
  assert.equal(mouthOf({ emotion: 'SADNESS', amount: 4 }), 18);
  assert.equal(mouthOf({ valaro: [0.4, -0.9], amount: 0.5 }), 9);
  assert.equal(mouthOf({ lexeme: 'SMILE_TEETH' }), 11);
});

// CSS's curves at a quarter, a half and three quarters of their time.
const CURVES = { out: [0.37814, 0.68464, 0.90654], in: [0.09346, 0.31536, 0.62186], wait: [0, 0, 0] };

// Seconds, curve, and then x, y and rotation.
const LOOPS = {
  sad: { moods: [0, 24.9], parts: [[1, 'out', 0, 9, 0], [1.5, 'out', 0, 0, 0]] },
  neutral: {
    moods: [25, 80],
    parts: [
      [0.35, 'out', 8, 0, 0], [0.4, 'wait', 8, 0, 0], [0.35, 'out', -8, 0, 0], [0.4, 'wait', -8, 0, 0],
      [0.2, 'out', 0, 0, 0], [0.8, 'wait', 0, 0, 0],
    ],
  },
  happy: {
    moods: [80.1, 100],
    parts: [[0.5, 'out', 8, -4, 8], [0.4, 'in', 0, 3, 0], [0.5, 'out', -8, -4, -8], [0.4, 'in', 0, 3, 0]],
  },
};

const FPS = 400;
const poseOf = ({ face }) => [face.x, face.y, face.rotation];

/** The frames from the instant at which the mood of `moodAt` enters its state, which is when the sweat's loop begins. */
function framesOfState(mood, duration) {
  const frames = renderLayers([moodAt(mood)], 1000, duration + 0.1);
  const start = frames.findIndex(({ sweat2 }) => sweat2.scale === 0);
  return (seconds) => frames[Math.max(start, 0) + Math.round(seconds * 1000)];
}

for (const [name, { moods, parts }] of Object.entries(LOOPS)) {
  test(`the ${name} loop keeps its keyframes, curves and delays`, () => {
    const period = parts.reduce((sum, [seconds]) => sum + seconds, 0);
    for (const mood of moods) {
      const at = framesOfState(mood, 2 * period);
      let [start, from] = [period, parts.at(-1).slice(2)];
      for (const [seconds, curve, ...to] of parts) {
        [...CURVES[curve], 1].forEach((share, quarter) => {
          const time = start + (seconds * (quarter + 1)) / 4;
          const expected = from.map((value, axis) => value + (to[axis] - value) * share);
          poseOf(at(time)).forEach((value, axis) => near(value, expected[axis], 0.06, `${mood}: ${axis} at ${time}`));
        });
        [start, from] = [start + seconds, to];
      }
    }
  });
}

test('a change of state eases into the new loop, however quickly the mood swings', () => {
  const swings = [100, 0, 50, 81, 79, 81, 79, 0, 100, 24, 26, 24, 90];
  for (const gap of [0.11, 0.37, 1.3]) {
    const poses = renderLayers(swings.map((mood, index) => moodAt(mood, index * gap)), FPS, swings.length * gap).map(poseOf);
    const steps = poses.slice(1).flatMap((pose, index) => pose.map((value, axis) => Math.abs(value - poses[index][axis])));
    // The loops themselves reach 80 pixels a second.
    assert.ok(Math.max(...steps) * FPS < 160, `${Math.max(...steps)} pixels in a frame`);
  }
});

test('a bubble waits, grows as it falls 50, fades as it falls to 70, and starts again', () => {
  const at = framesOfState(0, 7);
  for (const [name, x, y, delay] of [['sweat1', -15, -10, 1], ['sweat2', 80, -26, 2]]) {
    for (const start of [0, delay + 1.4]) {
      const size = at(start + delay + 1)[name].scale;
      const rows = [[-0.5, 0, 0, 1], [0.2, 12.5, 0.25, 1], [0.4, 25, 0.5, 1], [0.8, 50, 1, 1], [1.1, 60, 1, 0.5], [1.394, 69.8, 1, 0.01]];
      for (const [time, fall, growth, opacity] of rows) {
        const bubble = at(start + delay + time)[name];
        assert.equal(bubble.x, x);
        near(bubble.y, y + fall, 0.07, `${name}'s y at ${time}`);
        near(bubble.scale, size * growth, 0.002, `${name}'s scale at ${time}`);
        near(bubble.opacity, opacity, 0.002, `${name}'s opacity at ${time}`);
      }
    }
  }
  const fading = renderLayers([moodAt(0)], 2, 240).map(({ sweat1 }) => sweat1).filter(({ y }) => y > 41);
  assert.deepEqual([...new Set(fading.map(({ scale }) => scale))].sort(), [0.5, 0.6, 0.7, 0.8, 0.9]);
});

test('both eyes blink in two seconds out of three, by the seed, and never while they smile', () => {
  const blinks = (mood, seconds, ...flags) => {
    const frames = renderLayers([moodAt(mood)], 10, seconds, ...flags);
    assert.ok(frames.every(({ leftEye, rightEye }) => leftEye.frame === rightEye.frame));
    return frames.flatMap(({ leftEye }, index) => (leftEye.frame === 5 && frames[index - 1].leftEye.frame !== 5 ? [index] : []));
  };
  const neutral = blinks(50, 900);
  near(neutral.length, 600, 45, 'the number of blinks');
  assert.equal(new Set(neutral.map((index) => index % 10)).size, 1);
  assert.deepEqual(blinks(5, 30), neutral.filter((index) => index <= 300));
  assert.deepEqual(blinks(82.5, 30), blinks(5, 30));
  assert.notDeepEqual(blinks(50, 30, '--seed', '1'), blinks(50, 30));
  assert.deepEqual([blinks(83, 30), blinks(50, 30, '--no-idle')], [[], []]);
});

test('--no-idle stills a face that no message has moved', () => {
  assert.equal(new Set(renderLayers([], 10, 5, '--no-idle').map((layers) => JSON.stringify(layers))).size, 1);
});

test('speech, a blink and a gaze show while they run, and leave no trace', () => {
  const show = [
    { type: 'speech', text: 'amu', phT: [0.4, 0.4, 0.4], start: 1 },
    { type: 'blink', start: 3 },
    { type: 'gaze', target: 'UP_LEFT', start: 4, end: 5.5 },
    { type: 'head', lexeme: 'NOD', end: 7 },
  ];
  const [plain, played] = [[], [show]].map((messages) => renderLayers(messages, 10, 7));
  const [a, m, u] = [12, 16, 20].map((index) => played[index].mouth);
  assert.deepEqual([a.frame, m.frame, u.frame], [5, 11, 5]);
  assert.ok(a.scaleY > 1.2 && u.scaleY < 0.8 && u.scaleX < 0.6, JSON.stringify([a, u]));
  assert.deepEqual([played[32].leftEye.frame, played[32].rightEye.frame], [5, 5]);
  assert.ok(played[48].leftEye.x > plain[48].leftEye.x + 4 && played[48].leftEye.y < plain[48].leftEye.y - 4);
  for (const [from, to] of [[0, 10], [22, 30], [35, 41], [55, 71]]) {
    assert.deepEqual(played.slice(from, to), plain.slice(from, to));
  }
});
