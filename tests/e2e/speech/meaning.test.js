// The rules that tie words to gestures and faces, and users' own files of them.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { render, run, scratch } from '../support.js';
import { linesOf, planned, speech, strokesOf, timed } from '../talk.js';

const SEEDS = Array.from({ length: 12 }, (_, seed) => `${seed}`);
const peakOf = (behaviour) => behaviour.stroke ?? behaviour.attackPeak ?? behaviour.ready;

/** For how many seeds one of the lexemes peaks on the word that has a * before it. */
function timesOn(text, lexemes, ...flags) {
  const index = text.split(' ').findIndex((word) => word.startsWith('*'));
  const { start, end } = timed(text.replace('*', ''))[index];
  const isOnWord = (behaviour) => lexemes.includes(behaviour.lexeme) && peakOf(behaviour) > start - 0.3 && peakOf(behaviour) <= end;
  return SEEDS.filter((seed) => planned(speech(text.replace('*', '')), '--seed', seed, ...flags).some(isOnWord)).length;
}

test('words get the motion that fits them, often but not every time', () => {
  const counts = [
    ['The gate is *not open.', ['SHAKE']],
    ['The gate *ISN’T open.', ['SHAKE']],
    ['The answer is *yes.', ['NOD']],
    ['Is the gate *open?', ['ASK', 'OFFER']],
    ['Well, *hello there.', ['WAVE', 'GREET']],
    ['The letter came to *me.', ['SELF', 'ME']],
    ['The letter is for *you.', ['ADDRESS', 'OFFER', 'YOU']],
    ['The boat has *three sails.', ['THREE']],
    ['The boat has *2 sails.', ['TWO']],
    ['The boat was *huge.', ['BIG']],
    ['The boat was *tiny.', ['SMALL']],
    ['The gate is shut *but the door is open.', ['ASIDE', 'WEIGH']],
  ].map(([text, lexemes]) => [text, timesOn(text, lexemes)]);
  assert.deepEqual(counts.filter(([, count]) => count < 3), []);
  assert.ok(counts.filter(([, count]) => count < SEEDS.length).length > counts.length / 2);
  assert.equal(timesOn('The gate is *wide open.', ['SHAKE']) + timesOn('The boat was *green.', ['BIG', 'SMALL', 'THREE']), 0);
});

test('a greeting at the very start gets its wave, however soon it comes', () => {
  for (const start of [0, 0.3, 0.4, 0.5, 0.7]) {
    const hello = { type: 'speech', expressivity: 1, words: timed('Hello!', start) };
    assert.ok(SEEDS.slice(0, 4).some((seed) => planned(hello, '--seed', seed).some(({ lexeme }) => /WAVE|GREET/.test(lexeme))), `at ${start} s`);
  }
});

test("a word that is negated does not get its rule's gesture or nod", () => {
  assert.equal(timesOn('That was not a good *job.', ['THUMBS_UP']) + timesOn('The boat is not very *big.', ['BIG']), 0);
  assert.deepEqual(SEEDS.flatMap((seed) => planned(speech('That is not at all correct.'), '--seed', seed)).filter(({ lexeme, repetition }) => lexeme === 'NOD' && repetition), []);
});

test("the hands take turns at a list's items", () => {
  const hands = SEEDS.map((seed) => strokesOf(planned(speech('Bring the lantern, ribbon, compass, hammer, and barrel.'), '--seed', seed)).map(({ hand }) => hand));
  const pairs = hands.flatMap((list) => list.slice(1).map((hand, index) => hand !== list[index]));
  assert.ok(pairs.length > 30 && pairs.filter(Boolean).length > 0.55 * pairs.length);
});

/** The widest smile and the deepest frown while the words are said, in three seeds. */
function faceOf(message) {
  const weights = SEEDS.slice(0, 3).flatMap((seed) => render(message, '--seed', seed, '--fps', '10').ofType('frame').map((frame) => frame.weights));
  const [smile, frown] = ['mouthSmileLeft', 'mouthFrownLeft'].map((name) => Math.max(...weights.map((frame) => frame[name] ?? 0)));
  return { smile, frown };
}
const addedBy = (say) => {
  const [plain, lively] = [0, 1].map((expressivity) => faceOf({ type: 'speech', say, expressivity }));
  return { smile: lively.smile - plain.smile, frown: lively.frown - plain.frown };
};

test('good news and a happy emoji get a smile', () => {
  for (const say of ['What a wonderful day!', 'The parcel came today 🎉', '😊 Here it is.']) assert.ok(addedBy(say).smile > 0.1, say);
});

test('bad news gets no smile, whatever kind words come with it', () => {
  for (const say of ['I am sorry, your wonderful dog has died.', 'This is not good.', 'The parcel came today 😢', 'Her father passed away. Thank you for coming.']) {
    const { smile, frown } = addedBy(say);
    assert.ok(smile <= 0.01 && frown > 0.03, `${say} ${smile} ${frown}`);
  }
  for (const say of ["Thanks for applying, but we can't offer you the job.", 'The train leaves at noon.']) assert.ok(addedBy(say).smile <= 0.01, say);
});

const emotionsOf = (text) => [...new Set(planned(speech(text)).map(({ emotion }) => emotion).filter((emotion) => emotion && emotion !== 'NEUTRAL'))];

test('a smile is not planned for kind words that lead to bad news, or follow it', () => {
  for (const text of [
    'Your good friend Dr. Smith died last night.',
    'Good morning... your father died.',
    'Hello. Your order was cancelled.',
    'He died yesterday. He was a wonderful man.',
    'I wish I had good news for you.',
    'Thank you for your application, but we have chosen another candidate.',
    "I'd love to help, but the office is shut.",
    '😢 Thank you for the time we had.',
  ]) assert.ok(!emotionsOf(text).includes('HAPPINESS'), text);
  assert.deepEqual(emotionsOf('The coach is bad. But the train is truly wonderful.'), ['SADNESS', 'HAPPINESS']);
  assert.deepEqual(emotionsOf("Congratulations, I can't wait to see you!"), ['HAPPINESS']);
  assert.deepEqual(emotionsOf('Wonderful, the error is fixed!'), []);
});

test("a speech that another cuts off takes its smile and its hands' plan with it", () => {
  const glad = speech('It is wonderful to see you here with all of your friends and your family today!');
  const frames = render(linesOf([glad, { type: 'speech', at: 2, words: timed('Um um um um um um um.') }]), '--no-idle', '--fps', '10').ofType('frame');
  assert.ok(frames.slice(0, 20).some(({ weights }) => weights.mouthSmileLeft > 0.3));
  for (const { weights, joints } of frames.slice(30)) assert.ok(!(weights.mouthSmileLeft > 0.1) && !joints.spine);
});

function rulesFile(context, rules) {
  const path = scratch(context, 'rules.json');
  writeFileSync(path, typeof rules === 'string' ? rules : JSON.stringify({ version: 1, rules }));
  return path;
}

test("a user's file adds words of another language to the built-in rules, and rules of its own", (t) => {
  const flags = ['--conversation', rulesFile(t, `\uFEFF${JSON.stringify({
    version: 1,
    rules: {
      Negation: { words: ['nicht', 'auf keinen Fall', 'НЕТ'] },
      large: { words: ['groß*'] },
      applause: { words: ['bravo'], chance: 1, bothHands: ['clap'] },
    },
  }, null, 2).replaceAll('\n', '\r\n')}`)];
  assert.equal(timesOn('Das Tor ist *nicht offen.', ['SHAKE']), 0);
  for (const text of ['Das Tor ist *nicht offen.', 'Ich gehe auf keinen *Fall hin.', 'Ответ был *нет.', 'The gate is *not open.']) {
    assert.ok(timesOn(text, ['SHAKE'], ...flags) >= 6, text);
  }
  assert.ok(timesOn('Das war ein *GROSSES Schiff.', ['BIG'], ...flags) >= 6);
  assert.equal(timesOn('Sie riefen alle *bravo.', ['CLAP'], ...flags), SEEDS.length);
});

test('a faulty file of rules is refused, with the place and the cause', (t) => {
  for (const [rules, error] of [
    ['{"version": 2, "rules": {}}', /\/version: this bmld reads version 1/],
    ['{"version": 1,\n"rules": {,}}', /line 2/],
    ['[]', /expected an object/],
    [{ a: { oneHand: ['WAV'] } }, /\/rules\/a\/oneHand\/0: .*"WAV".*"WAVE"/],
    [{ a: { word: ['x'] } }, /\/rules\/a\/word: .*"words"/],
    [{ a: { words: 'x' } }, /\/rules\/a\/words: expected an array/],
    [{ a: { words: ['ok', 'a*b'] } }, /\/rules\/a\/words\/1: a \* goes at one end/],
    [{ a: { words: ['a b c d e f g'] } }, /from 1 to 6 words/],
    [{ a: { words: [''] } }, /\/words\/0: expected a word/],
    [{ a: { chance: 3 } }, /\/rules\/a\/chance/],
    [{ a: { head: 'WOBBLE' } }, /\/rules\/a\/head: .*WOBBLE/],
  ]) {
    const { status, stderr } = run(['check', '--conversation', rulesFile(t, rules)]);
    assert.equal(status, 1, JSON.stringify(rules));
    assert.match(stderr, error);
  }
  assert.match(run(['check', '--conversation', rulesFile(t, {})]).stdout, /the rules have no errors/);
});

test('rules that leave the planner no gestures leave the hands down', (t) => {
  const none = { oneHand: [], bothHands: [] };
  const flags = ['--conversation', rulesFile(t, { beat: none, pulse: none, rest: none, drop: none })];
  const behaviours = planned(speech('The keeper opened the garden gate and carried the lantern down to the river.'), ...flags);
  assert.deepEqual(behaviours.filter(({ type, lexeme }) => type === 'gesture' && lexeme), []);
  assert.ok(behaviours.some(({ type }) => type === 'head'));
});
