// What a speech brings with it when it has an expressivity, as `bmld plan` prints it and as the frames show it.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { jointsOf } from '../models.js';
import { assertNoJerk } from '../signing.js';
import { RATE, base64, heardIn, readWav, vowels } from '../sound.js';
import { inProject, render, run } from '../support.js';
import { chatter, isPulse, linesOf, plan, planned, speech, strokesOf, timed } from '../talk.js';

const STORY = 'We walked along the harbour before sunrise, and watched the fishermen mending their nets. '
  + 'Nobody spoke, because the morning was so quiet. Then a huge ship came round the headland!';
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const shareOf = (items, matches) => items.filter(matches).length / items.length;
const framesOf = (messages, ...flags) => render(linesOf(messages), '--fps', '20', ...flags).ofType('frame');

/** Each wrist's place in every frame. */
function wristsOf(messages, ...flags) {
  const { ofType } = render(linesOf(messages), '--fps', '10', '--no-idle', ...flags);
  return ofType('frame').map((frame) => {
    const { leftHand, rightHand } = jointsOf(ofType('rig')[0], frame);
    return { t: frame.t, left: leftHand.at, right: rightHand.at };
  });
}
const speedOf = (wrists, side) => 10 * mean(wrists.slice(1).map((frame, index) => frame[side].distanceTo(wrists[index][side])));
const isRaised = ({ y }) => y > 0.97;

/** Whether a stroke lands on one of the stresses, or up to 0.3 s before it. */
const landsOn = (stresses) => ({ stroke }) => stresses.some((time) => stroke >= time - 0.3 && stroke <= time + 0.08);

test('at 0 nothing is added, and the dial raises the number of strokes and the speed of the hands', () => {
  const words = chatter(40, 1);
  assert.deepEqual(framesOf(speech(STORY, { expressivity: 0 })), framesOf({ type: 'speech', words: timed(STORY) }));
  assert.deepEqual(planned(speech(STORY, { expressivity: 0 }), '--expressivity', '1'), []);
  const takes = [0.3, 0.6, 1].map((expressivity) => ({ type: 'speech', expressivity, words }));
  const [few, some, many] = takes.map((take) => strokesOf(planned(take)).length);
  assert.ok(few >= 5 && few <= 22 && some > 1.3 * few && many > 1.3 * some && many < 90, `${few}, ${some} and ${many} strokes`);
  const [slow, middling, fast] = takes.map((take) => speedOf(wristsOf(take), 'right'));
  assert.ok(slow < fast / 2.5 && middling > 1.2 * slow && fast > 0.2 && fast > 1.2 * middling, `${slow}, ${middling} and ${fast} m/s`);
});

test('the expressivity may come from the speech, from a state or from the command line', () => {
  const plain = { type: 'speech', words: timed(STORY) };
  const wanted = framesOf(speech(STORY));
  assert.deepEqual(framesOf(plain, '--expressivity', '1'), wanted);
  assert.deepEqual(framesOf([{ type: 'state', expressivity: 1 }, plain]), wanted);
  assert.match(run(['render', '--expressivity', '2', '-']).stderr, /--expressivity.* 0 to 1/);
});

test('the voice is never delayed, and its block ends with it', () => {
  const [plain, lively] = [0, 1].map((expressivity) => render(linesOf([
    { type: 'subscribe', audio: true, fps: 1 },
    ...['Hello, I am here.', 'Look at this huge thing.'].map((say) => ({ type: 'speech', say, expressivity, composition: 'APPEND' })),
  ])));
  assert.deepEqual(lively.ofType('progress'), plain.ofType('progress'));
  assert.deepEqual(heardIn(lively.lines), heardIn(plain.lines));
});

test('the printed plan has no expressivity, and renders the same frames and events', () => {
  const audio = base64(vowels(0.5, [[0.05, 0.2], [0.3, 0.45]]));
  const scripts = [
    [{ type: 'speech', id: 'lone', at: 0.3, say: 'Hello! Do you see the three small boats? 🎉', Expressivity: 0.8 }],
    [[speech(STORY), { type: 'gesture', lexeme: 'WAVE', stroke: 3 }], { type: 'stop', at: 6.5 }],
    [{ state: { expressivity: 1 } }, { start: 0.25, speech: { words: timed('One, two, and three.') } }, { composition: 'CONTINUE', data: speech('No, never.') }],
    [speech(STORY), { at: 2.71, composition: 'REPLACE', behaviours: [speech('Sorry, I was wrong.')] }],
    [speech(STORY), speech('Stop, that is wrong.', { at: 3.3 })],
    [{ type: 'speech', text: 'halo maI nem Iz bOb and aI lIv hir an Ter', speed: 9, expressivity: 1 }],
    [{ type: 'speech', stream: true, sampleRate: RATE, expressivity: 1 },
      ...Array.from({ length: 12 }, (_, index) => ({ type: 'chunk', at: index * 0.51, audio, last: index === 11 }))],
  ];
  for (const [seed, script] of scripts.entries()) {
    const flags = ['--seed', `${seed}`];
    const printed = plan(script, ...flags);
    assert.doesNotMatch(JSON.stringify(printed), /expressivity/i);
    assert.match(JSON.stringify(printed), /"priority":"LOW"/);
    const [asked, replayed] = [script, printed].map((messages) => render(linesOf(messages), '--fps', '15', ...flags));
    assert.deepEqual([replayed.status, replayed.stderr], [0, '']);
    assert.deepEqual(replayed.lines, asked.lines, JSON.stringify(script).slice(0, 100));
  }
  const printed = plan({ type: 'speech', words: timed(STORY) }, '--expressivity', '1');
  assert.deepEqual(framesOf(printed, '--expressivity', '1'), framesOf(speech(STORY)), 'a plan is not planned again');
  const still = speech(STORY, { expressivity: 0 });
  assert.deepEqual(framesOf(plan(still, '--expressivity', '1'), '--expressivity', '1'), framesOf(still));
});

test('plan names a faulty message, prints the others, and fails', () => {
  const { status, stdout, stderr } = run(['plan', '-'], linesOf([{ type: 'speach' }, { type: 'ping' }, speech(STORY)]));
  assert.equal(status, 1);
  assert.match(stderr, /:1: error: \/type: unknown message type "speach"/);
  assert.equal(stdout.trim().split('\n').length, 2);
});

test('the frames are the same at any frame rate', () => {
  const [slow, fast] = ['10', '120'].map((fps) => render(speech(STORY), '--fps', fps).ofType('frame').map(({ t, joints, weights, hips }) => ({ t, joints, weights, hips })));
  assert.deepEqual(slow.slice(0, -1), fast.filter((_, index) => index % 12 === 0).slice(0, slow.length - 1));
});

test('from phonemes, a stroke lands on the stressed syllable of its word, and never on a weak word', () => {
  const banana = [['B', 0.07], ['AH0', 0.06], ['N', 0.25], ['AE1', 0.16], ['N', 0.07], ['AH0', 0.09]];
  const [words, phonemes, stresses] = [[], [], []];
  let time = 1;
  const say = (value, sounds) => {
    const start = time;
    for (const [sound, seconds] of sounds) {
      if (sound === 'AE1') stresses.push(time);
      phonemes.push({ value: sound, start: time, end: (time += seconds) });
    }
    words.push({ value, start, end: time });
  };
  for (let turn = 0; turn < 20; turn++) [say('banana', banana), say('of', [['AH1', 0.2], ['V', 0.1]])];
  const strokes = strokesOf(planned({ type: 'speech', expressivity: 1, words, phonemes }));
  assert.ok(strokes.length >= 12);
  for (const { stroke } of strokes) assert.ok(stresses.some((at) => stroke > at - 0.1 && stroke < at + 0.04), `${stroke} s`);
});

test('from sound alone, strokes land on the loud syllables, and silence gets none', () => {
  const onsets = Array.from({ length: 80 }, (_, index) => 1 + index * 0.27 + (index >= 40 ? 4 : 0));
  const isLoud = (index) => index % 4 === 2;
  const [quiet, loud] = [false, true].map((wanted) => vowels(28, onsets.filter((_, index) => isLoud(index) === wanted).map((at) => [at, at + 0.16])));
  const audio = base64(loud.map((sample, index) => sample + quiet[index] / 4));
  const strokes = strokesOf(planned({ type: 'speech', expressivity: 1, sampleRate: RATE, audio }));
  const isOnLoud = ({ stroke }) => onsets.some((at, index) => isLoud(index) && Math.abs(stroke - at) < 0.1);
  assert.ok(strokes.length >= 12 && shareOf(strokes, isOnLoud) >= 0.8, strokes.map(({ stroke }) => stroke).join(' '));
  assert.deepEqual(strokes.filter(({ stroke }) => stroke > 12 && stroke < 15.5), []);
  const words = [...timed('first', 1), ...timed('last', 26)];
  assert.ok(strokesOf(planned({ type: 'speech', expressivity: 1, sampleRate: RATE, audio, words })).length >= 12, 'in a gap between words');
});

const RECORDINGS = inProject('../shared/people/speech');
test("on a real speaker's voice, strokes land on stressed vowels", { skip: !existsSync(RECORDINGS) && '../shared/people is absent' }, (context) => {
  const takes = readdirSync(RECORDINGS).filter((name) => /^LJ.*\.json$/.test(name)).slice(0, 12).map((name) => ({
    ...JSON.parse(readFileSync(`${RECORDINGS}/${name}`, 'utf8')), wav: readFileSync(`${RECORDINGS}/${name.replace('json', 'wav')}`),
  }));
  const stressesOf = ({ phones }) => phones.filter(({ value }) => value.endsWith('1')).map(({ start }) => start);
  const isNear = (stresses) => ({ stroke }) => stresses.some((time) => stroke >= time - 0.12 && stroke <= time + 0.08);
  for (const [source, least] of [['phonemes', 0.75], ['words', 0.7], ['audio', 0.55]]) {
    const results = takes.flatMap((take) => {
      const timings = { phonemes: { words: take.words, phonemes: take.phones }, words: { words: take.words } }[source];
      const strokes = strokesOf(planned({ type: 'speech', expressivity: 1, audio: take.wav.toString('base64'), ...timings }));
      const anyTime = (_, index) => ({ stroke: ((index + 0.5) / strokes.length) * readWav(take.wav).samples.length / readWav(take.wav).rate });
      return strokes.map((stroke, index) => [isNear(stressesOf(take))(stroke), landsOn(stressesOf(take))(stroke), isNear(stressesOf(take))(anyTime(stroke, index))]);
    });
    const [near, landed, byChance] = [0, 1, 2].map((column) => shareOf(results, (row) => row[column]));
    context.diagnostic(`${source}: of ${results.length} strokes, ${near.toFixed(2)} are on a stress (by chance ${byChance.toFixed(2)}), and ${landed.toFixed(2)} on or before one`);
    assert.ok(near >= least && near > byChance + 0.15);
  }
});

test('a stream that arrives just in time keeps the hands at work', () => {
  const sound = vowels(20, Array.from({ length: 70 }, (_, index) => [0.2 + index * 0.28, 0.38 + index * 0.28]));
  const chunks = Array.from({ length: 200 }, (_, index) =>
    ({ type: 'chunk', at: index / 10, audio: base64(sound.slice(index * RATE / 10, (index + 1) * RATE / 10)), last: index === 199 }));
  const wrists = wristsOf([{ type: 'speech', stream: true, sampleRate: RATE, expressivity: 1 }, ...chunks]);
  assert.ok(speedOf(wrists, 'left') + speedOf(wrists, 'right') > 0.3);
  assert.ok(!isRaised(wrists.at(-1).left) && !isRaised(wrists.at(-1).right));
});

test('both hands work, and they stay in front from one block to the next', () => {
  const sentences = ['The keeper opened the garden gate.', 'A letter lay on the stone.', 'It had travelled down the river.'];
  const blocks = [...sentences, ...sentences, ...sentences].map((text) => ({ type: 'speech', words: timed(text, 0.1), expressivity: 1, composition: 'APPEND' }));
  const wrists = wristsOf(blocks);
  const talking = wrists.filter(({ t }) => t > 1 && t < wrists.at(-1).t - 2.5);
  assert.ok(shareOf(talking, ({ left, right }) => isRaised(left) || isRaised(right)) > 0.95);
  const speeds = ['left', 'right'].map((side) => speedOf(talking, side));
  assert.ok(Math.min(...speeds) > 0.5 * Math.max(...speeds), `${speeds}`);
});

test('five minutes have no run of gestures twice over, and two seeds have different habits', () => {
  const words = chatter(300, 2);
  const [one, other] = ['1', '2'].map((seed) => strokesOf(planned({ type: 'speech', expressivity: 1, words }, '--seed', seed)).filter((stroke) => !isPulse(stroke)));
  for (const strokes of [one, other]) {
    const runs = strokes.slice(3).map((_, index) => strokes.slice(index, index + 4).map(({ lexeme, hand }) => lexeme + hand).join());
    assert.ok(strokes.length > 150 && new Set(runs).size === runs.length);
    assert.ok(new Set(strokes.map(({ lexeme }) => lexeme)).size >= 25);
  }
  const share = (strokes, name) => shareOf(strokes, ({ lexeme }) => lexeme === name);
  const apart = [...new Set([...one, ...other].map(({ lexeme }) => lexeme))].reduce((sum, name) => sum + Math.abs(share(one, name) - share(other, name)), 0) / 2;
  assert.ok(apart > 0.2, `${apart} of their gestures differ`);
});

test('a speaker breathes in before a sentence, shifts its weight, and looks away but is back for the end', () => {
  const words = chatter(60, 3);
  const behaviours = planned({ type: 'speech', expressivity: 1, words });
  const moves = (pattern) => behaviours.filter(({ bodyMovement = '' }) => pattern.test(bodyMovement));
  assert.ok(moves(/INHALE/).length >= 8 && moves(/SHIFT_LEFT/).length >= 3 && moves(/SHIFT_RIGHT/).length >= 3);
  for (const { attackPeak } of moves(/INHALE/)) assert.ok(words.some(({ start }, index) => Math.abs(start - attackPeak) < 0.01 && !(start - words[index - 1]?.end < 0.2)));
  const looks = behaviours.filter(({ type }) => type === 'gaze');
  assert.ok(looks.length >= 4 && looks.at(-1).end < words.at(-1).end);
});

test('an explicit gesture takes its hand smoothly, and the other hand goes on', () => {
  const touch = { type: 'gesture', lexeme: 'HEART', start: 3, stroke: 3.8, relax: 8, end: 8.8 };
  const frames = render([speech(STORY), touch], '--fps', '60').ofType('frame');
  assertNoJerk(frames);
  const [rig] = render([], '--duration', '0').ofType('rig');
  const fromChest = (frame, name) => ((joints) => joints[name].at.clone().sub(joints.upperChest.at).applyQuaternion(joints.upperChest.turn.clone().invert()))(jointsOf(rig, frame));
  const wanted = fromChest(render(touch, '--fps', '1').ofType('frame')[5], 'rightHand');
  const held = frames.filter(({ t }) => t >= 3.8 && t <= 8);
  for (const frame of held) assert.ok(fromChest(frame, 'rightHand').distanceTo(wanted) < 0.02, `at ${frame.t} s`);
  assert.ok(held.some((frame) => fromChest(frame, 'leftHand').distanceTo(fromChest(held[0], 'leftHand')) > 0.08));
});

test('signing is not disturbed by talk that goes on through it', () => {
  const signs = ['--signs', inProject('examples/signs'), '--no-idle', '--duration', '8'];
  const sign = { type: 'sign', id: 's', gloss: 'HELLO', start: 4 };
  const [alone, talking] = [0, 1].map((expressivity) => render([speech(STORY, { expressivity }), sign], ...signs));
  const end = alone.lines.find(({ sync }) => sync === 's:end').t;
  const during = ({ ofType }) => ofType('frame').filter(({ t }) => t >= 4.2 && t < end);
  during(talking).forEach(({ joints, weights }, index) => {
    const wanted = during(alone)[index];
    for (const name of Object.keys(joints)) assert.ok(joints[name].every((part, axis) => Math.abs(part - (wanted.joints[name] ?? [0, 0, 0, 1])[axis]) < 0.002), `${name} at ${wanted.t} s`);
    assert.deepEqual(weights, wanted.weights);
  });
});

test('a stop stills it all, during the speech or just after', () => {
  const [rest] = framesOf([], '--no-idle', '--duration', '0');
  for (const at of [2, 4.4, 7.1, timed(STORY).at(-1).end + 0.1]) {
    const frames = framesOf([speech(STORY), { type: 'stop', at }], '--no-idle');
    assert.ok(frames.at(-1).t < at + 1.1, `it moves until ${frames.at(-1).t} s after a stop at ${at} s`);
    assert.deepEqual([frames.at(-1).joints, frames.at(-1).weights], [rest.joints, {}]);
  }
});

test('a 2D face follows the mood of the words', () => {
  const [good, bad, plain] = [['This is wonderful news.', 1], ['This is terrible news.', 1], ['This is wonderful news.', 0]]
    .map(([text, expressivity]) => render(speech(text, { expressivity }), '--face', 'emoji', '--no-idle', '--fps', '2').ofType('frame')[4].layers);
  assert.notDeepEqual(good, plain);
  assert.notDeepEqual(good, bad);
});
