// A real dictionary in SiGML: 1,754 signs of Sign Language of the Netherlands, from upf-gti/performs
// (Apache-2.0), and the same signs as Performs converts them.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertNoJerk } from '../signing.js';
import { inProject, jsonLines, render, run, validators } from '../support.js';

const folder = inProject('../shared/signs/sigml');
const options = { skip: !existsSync(folder) && '../shared/signs is absent' };
const theirs = options.skip ? [] : jsonLines(readFileSync(`${folder}/../ngt.jsonl`, 'utf8'));
const sources = theirs.map(({ gloss }) => readFileSync(join(folder, `${gloss}.sigml`), 'utf8'));
const converted = options.skip ? { stdout: '' } : run(['convert', '-'], sources.join('\n'));
const ours = jsonLines(converted.stdout);

test('every sign becomes a message, and only what cannot be played is warned of', options, () => {
  assert.equal(converted.status, 0);
  assert.equal(ours.length, 1754);
  ours.forEach((message, index) => assert.ok(index % 10 || validators.behaviours(message), theirs[index].gloss));
  assert.deepEqual([...converted.stderr.matchAll(/: warning: (?:line \d+, column \d+: )?(.*)/g)].map(([, text]) => text).sort(), [
    '<extra_movement> is not played inside <extra_tier>',
    '<location_hand> is not played inside <circularmotion>',
    '<location_hand> is not played: it has no "location"',
    'movement="sad" of <mouth_gesture> is unknown, and is ignored; the nearest is "D01"',
    'the attribute "rel_palmor" of <handconfig> is not played',
    'the text "“2” location="tip">" in <location_hand> is ignored',
  ]);
});

const OPPOSITE = { L: 'R', R: 'L' };
const sorted = (letters = '') => [...letters.toUpperCase()].sort().join('');

/** Both readings as one hand sees them: upper case, in order of time, and mirrored already. */
function gesturesOf({ data }, hand) {
  return data.filter((entry) => entry.hand === hand || entry.hand === 'BOTH').sort((a, b) => a.start - b.start).map((entry) => {
    const mirrors = hand === 'LEFT' && entry.lrSym;
    const letters = (key) => sorted([...sorted(entry[key])].map((letter) => (mirrors && OPPOSITE[letter]) || letter).join(''));
    return { ...entry, letters };
  });
}

const first = (key, describe) => (gestures) => gestures.filter((gesture) => gesture[key]).slice(0, 1).map(describe).join();
const SITE_PAIRS = /_(LEFT|RIGHT)$|S_LINE$|^BELOW_(?=NOSE)/;

/** What is compared, and what in a source is known to be read otherwise. docs/sigml.md says why. */
const aspects = {
  handshape: {
    of: first('handshape', (g) => ['handshape', 'thumbshape', 'mainBend', 'secondHandshape', 'secondMainBend', 'tco'].map((key) => g[key])),
  },
  extfidir: { of: first('extfidir', (g) => [g.letters('extfidir'), g.letters('secondExtfidir')]), unless: /<sign_manual both_hands="true">/ },
  palmor: { of: first('palmor', (g) => [g.letters('palmor'), g.letters('secondPalmor')]), unless: /palmor="[udlr]*[io]/ },
  place: { of: first('locationBodyArm', (g) => g.locationBodyArm.replace(SITE_PAIRS, '')) },
  oscillations: { of: (gestures) => [...new Set(gestures.map(({ motion }) => motion).filter((motion) => /CIRC|WRIST|FINGER/.test(motion)))].sort().join() },
  stroke: {
    of: (gestures) => first('distance', (g) => g.letters('direction'))(gestures.filter(({ motion }) => motion === 'DIRECTED')),
    unless: /<tgt_motion(?:(?!<\/sign_manual)[^])*<(?:location_|handconstellation)|second_direction|outofphase/,
  },
};

test('the signs agree with how Performs reads them, but for known kinds of difference', options, (context) => {
  const readings = theirs.flatMap(({ gloss, message }, index) => ['RIGHT', 'LEFT'].map((hand) =>
    ({ label: `${gloss} ${hand}`, source: sources[index], pair: [ours[index], message].map((reading) => gesturesOf(reading, hand)) })));
  for (const [name, { of, unless }] of Object.entries(aspects)) {
    const counts = { compared: 0, same: 0 };
    const unexplained = [];
    for (const { label, source, pair } of readings) {
      const [mine, other] = pair.map(of);
      counts.compared += Boolean(other);
      counts.same += Boolean(other) && mine === other;
      if (other && mine !== other && !unless?.test(source)) unexplained.push(`${label}: ${mine} / ${other}`);
    }
    context.diagnostic(`${name}: ${counts.same} of ${counts.compared} hands`);
    assert.ok(counts.compared > 400);
    assert.deepEqual(unexplained, [], name);
  }
});

test('the whole dictionary loads, and a long sentence of it never jerks a joint', options, () => {
  const gloss = theirs.filter((_, index) => index % 90 === 0).map((sign) => sign.gloss);
  const { status, ofType } = render({ type: 'sign', id: 's', gloss }, '--signs', folder, '--fps', '30', '--no-idle');
  assert.equal(status, 0);
  assert.deepEqual(ofType('progress').map(({ sync }) => sync.slice(2)).filter((name) => gloss.includes(name)), gloss);
  assertNoJerk(ofType('frame'));
});
