// The costliest things that we know one client can send, within the default limits.

/** @typedef {{ before?: () => string[], text: (index: number) => string, repeats?: number, characters?: number }} Abuse */

const LONGEST = 4 * 2 ** 20;
const list = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const many = (count, make) => JSON.stringify(list(count, make));

/** Makes the text once, so that this process is free to time frames. @param {() => unknown} make */
function constant(make) {
  let text;
  return () => (text ??= make());
}

const gestures = (count, seconds) =>
  many(count, (n) => ({ type: 'gesture', hand: 'BOTH', locationBodyArm: n % 2 ? 'CHIN' : 'CHEST', start: (seconds * n) / count }));
const misspelt = Object.fromEntries(list(100, (n) => [`${n}`.padEnd(32, 'srcdst'), 1]));

const noise = (bytes) => Buffer.alloc(bytes, 'a sound, of a kind').toString('base64');
const timings = (count, seconds, value) => list(count, (n) => ({ value: value(n), start: +((seconds * n) / count).toFixed(5) }));
const block = (id, data, composition) => JSON.stringify({ id, composition, data });
const chunk = (more) => JSON.stringify({ type: 'chunk', audio: noise(16), ...more });
const stream = (more) => ({ type: 'speech', id: 'line', stream: true, sampleRate: 8000, encoding: 'u8', audio: noise(8000), ...more });
const wordy = () => stream({ reportWords: true, audio: noise(80_000), words: timings(10_000, 20, (n) => `w${n}`) });
const nod = (n, more) => ({ type: 'head', id: `n${n}`, ...more });
const waitingOn = (point) => ({ type: 'head', ...Object.fromEntries(['start', 'ready', 'stroke', 'relax', 'end'].map((sync, n) => [sync, `${point}+${n}`])) });

/** Rows of nods, in which a constraint puts each after the one before. In a ring, the first also follows the last. */
const rows = (count, length, isRing) => list(count, (n) => {
  const previous = n % length ? n - 1 : isRing && n + length - 1;
  return [nod(n), ...(previous === false ? [] : [{ type: 'constraint', points: [`n${n}:start`], after: `n${previous}:end` }])];
}).flat();

/** @type {Record<string, Abuse>} */
export const ABUSES = {
  'two million zeros': { text: constant(() => `[${'0,'.repeat(LONGEST / 2 - 2)}0]`), repeats: 5 },
  '20,000 behaviours with ids, at one instant': { text: constant(() => many(20_000, (id) => ({ type: 'face', lexeme: 'ARCH', id, end: 0 }))), repeats: 5 },
  '20,000 gestures over two seconds': { text: () => gestures(20_000, 2) },
  'two million letters of speech': { text: constant(() => JSON.stringify({ type: 'speech', speed: 1000, text: 'am'.repeat(1e6) })), repeats: 5 },
  'a flood of misspelt keys': { text: constant(() => JSON.stringify({ type: 'gesture', ...misspelt })), repeats: 500 },
  'a flood of stops': { text: () => '{"type":"stop"}', repeats: 100_000 },
  '50 gestures a second on each of 600 characters': { text: constant(() => gestures(250, 5)), characters: 600 },

  'tiny chunks, 1,000 behaviours, 10,000 words': {
    before: () => [block('a', [wordy(), ...list(999, (n) => nod(n, { start: `line:w${5000 + n}` }))])],
    text: () => chunk(),
    repeats: 5000,
  },
  '100 open blocks that wait on each other': {
    before: () => [block('b0', [stream()]), ...list(99, (n) => block(`b${n + 1}`, list(1000, () => waitingOn(n ? `b${n}:end` : 'b0:line:never'))))],
    text: (n) => chunk({ last: n === 199, words: n === 199 ? [{ value: 'never', start: 1 }] : [] }),
    repeats: 200,
  },
  'chains of 1,000 references': { text: constant(() => many(1000, (n) => nod(n, n < 999 && { start: `n${n + 1}:end` }))), repeats: 50 },
  'constraints that never converge': { text: constant(() => JSON.stringify(rows(250, 50, true))), repeats: 50 },
  'slow constraints, all released at once': {
    before: () => [block('a', [stream()]), ...list(100, (n) => block(`b${n}`, rows(245, 82, false), 'APPEND'))],
    text: () => chunk({ last: true }),
  },
  'rings of constraints in 100 open blocks': {
    before: () => [block('a', [stream()]), ...list(100, (n) => block(`b${n}`, list(20, (k) => [
      nod(k), { type: 'constraint', points: [`n${k}:start`], after: `n${(k + 1) % 20}:end` },
    ]).flat().concat(nod('x', { start: 'a:end' }))))],
    text: () => chunk({ last: true }),
  },
  'misspelt references': { text: constant(() => many(1000, (n) => ({ type: 'head', id: `${n}`.padEnd(250, 'ab'), start: `${'ba'.repeat(120)}:end` }))), repeats: 10 },
  '4 MiB of audio': { text: constant(() => JSON.stringify(stream({ audio: noise(LONGEST * 0.74), sampleRate: 96_000 }))), repeats: 5 },
  '4 MiB of timings': { text: constant(() => JSON.stringify(stream({ reportWords: true, characters: timings(99_000, 1, (n) => (n % 10 ? 'ma'[n % 2] : ' ')) }))), repeats: 5 },
  'a full queue of 10,000-word texts, stopped': {
    before: () => Array(100).fill(JSON.stringify({ type: 'speech', composition: 'APPEND', say: list(10_000, (n) => `w${n}`).join(' ') })),
    text: () => '{"type":"stop"}'.padEnd(100_000),
  },
  '4 MiB of text in one block': { text: () => many(200, () => ({ type: 'speech', say: 'a '.repeat(10_000) })) },
  'a flood of target moves': {
    before: () => [
      ...list(256, (n) => JSON.stringify({ type: 'target', name: `t${n}`, position: [1, 1, 1] })),
      many(500, (n) => ({ type: n % 2 ? 'gaze' : 'pointing', target: 't255', duration: 10 })),
    ],
    text: (n) => JSON.stringify({ type: 'target', name: 't255', position: [Math.sin(n), 1, 1] }),
    repeats: 20_000,
  },
  'a flood of 100 named gestures in 4 KiB': { text: constant(() => many(100, () => ({ type: 'gesture', lexeme: 'CLAP' }))), repeats: 1000 },
};
