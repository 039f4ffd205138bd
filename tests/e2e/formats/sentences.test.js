// The sign behaviour, and the dictionary that --signs loads.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { UP, manual, perform, sigml, sign } from '../signing.js';
import { inProject, render, run, scratch, validators } from '../support.js';

const SIGNS = ['--signs', inProject('examples/signs')];
const sentence = (gloss, more) => ({ type: 'sign', gloss, ...more });
const play = (message, flags = SIGNS) => render(message, '--fps', '1', ...flags);
const timesOf = ({ ofType }) => Object.fromEntries(ofType('progress').map(({ sync, t }) => [sync, t]));
const issuesOf = ({ lines }) => lines.flatMap(({ warnings, errors }) => warnings ?? errors ?? []).map(({ path, message }) => `${path}: ${message}`);

function folderOf(context, files) {
  const folder = scratch(context, 'signs');
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

test('a sentence reports each gloss in turn, and its hands do not rest in between', () => {
  const message = sentence(['WORLD', 'HELLO', 'BICYCLE', 'HELLO']);
  assert.ok(validators.behaviours(message));
  const result = perform(message, ...SIGNS);
  assert.deepEqual(Object.keys(timesOf(result)), [
    'start', 'sign:start', 'sign:WORLD', 'sign:ready', 'sign:HELLO', 'sign:BICYCLE', 'sign:HELLO#2', 'sign:relax', 'sign:end', 'end',
  ]);
  const inUse = (hand, until) => result.path(hand).filter((_, index) => index >= 11 && index / 20 <= timesOf(result)[until]);
  for (const [hand, until] of [['rightHand', 'sign:relax'], ['leftHand', 'sign:HELLO#2']]) {
    const [rest] = result.path(hand);
    assert.ok(inUse(hand, until).every((place) => place.distanceTo(rest) > 15), hand);
    assert.ok(result.path(hand).at(-1).distanceTo(rest) < 1, hand);
  }
});

test('a sentence moves as the same signs in one file do', () => {
  const frames = (result) => result.ofType('frame').map(({ joints, weights }) => ({ joints, weights }));
  const file = run(['convert', inProject('examples/signs/town.sigml')]).stdout;
  assert.deepEqual(frames(perform(sentence(['WORLD', 'CAFÉ', 'BICYCLE']), ...SIGNS)), frames(perform(file)));
});

test('a left-handed character signs a sentence in mirror image', () => {
  const message = sentence(['HELLO', 'WORLD', 'CAFÉ']);
  const [right, left] = ['RIGHT', 'LEFT'].map((dominant) => perform([{ type: 'gesture', config: { dominant } }, message], ...SIGNS));
  const mirrored = left.path('leftIndexDistal');
  right.path('rightIndexDistal').forEach((place, index) => assert.ok(place.setX(-place.x).distanceTo(mirrored[index]) < 1, `frame ${index}`));
});

test('speed divides the time that the signs take', () => {
  const [usual, quick] = [1, 2].map((speed) => timesOf(play(sentence(['HELLO', 'WORLD'], { speed }))));
  for (const point of ['sign:WORLD', 'sign:relax']) assert.ok(Math.abs(usual[point] / quick[point] - 2) < 0.001, point);
});

test('a sentence is timed by reference, and others by it', () => {
  const own = timesOf(play(sentence(['HELLO', 'WORLD'])));
  const timed = (times) => timesOf(play([
    { type: 'wait', id: 'w', end: 6 }, sentence(['HELLO', 'WORLD'], { id: 's', ...times }), { type: 'blink', id: 'b', start: 's:end' },
  ]));
  const assertAt = (actual, expected) => assert.ok(Math.abs(actual - expected) < 0.001, `${actual} is not ${expected}`);
  const after = timed({ start: 'w:end+1' });
  assertAt(after['s:WORLD'], 7 + own['sign:WORLD']);
  assertAt(after['b:start'], 7 + own.end);
  assertAt(timed({ end: 'w:end' })['s:WORLD'], 6 - own.end + own['sign:WORLD']);
  const squeezed = timed({ start: 'w:end-2', end: 'w:end' });
  assertAt(squeezed['s:WORLD'], 4 + (2 * own['sign:WORLD']) / own.end);
});

test('an unknown gloss is named with the nearest, and the rest are signed unless all are required', () => {
  const result = play(sentence(['HELLO', 'WROLD', {}]));
  assert.deepEqual(issuesOf(result).map((issue) => issue.replace(/: expected.*/, '')), [
    '/gloss/1: unknown gloss "WROLD"; the nearest is "WORLD"; it is left out', '/gloss/2',
  ]);
  assert.equal(timesOf(result)['sign:HELLO'], 0);
  for (const [message, flags, cause] of [
    [sentence(['HELLO', 'WROLD'], { required: true }), SIGNS, /needs all of its signs/],
    [sentence([]), SIGNS, /no sign here/],
    [sentence(Array(200).fill('WORLD')), SIGNS, /past the limit of 1000 behaviours/],
    [sentence('HELLO'), [], /--signs DIR/],
  ]) {
    const refused = play(message, flags);
    assert.equal(refused.status, 1);
    assert.match(issuesOf(refused).at(-1), cause);
  }
});

test('a gloss matches in any case and normal form, and so does the name of a file', (context) => {
  const folder = folderOf(context, {
    ['Één.SIGML'.normalize('NFD')]: sigml(sign(manual(''), 'gloss="STRASSE"')),
    '7.xml': Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${sign(manual(UP), 'gloss="CAFÉ"')}`, 'latin1'),
  });
  const gloss = ['ÉÉN', 'straße', 'café'.normalize('NFD'), 'Café', 7];
  const result = play({ sign: { gloss } }, ['--signs', folder]);
  assert.deepEqual(issuesOf(result), []);
  for (const name of gloss) assert.ok(`sign:${name}` in timesOf(result), name);
});

test('where names collide, an exact spelling wins, then a file\'s name, then the first file', (context) => {
  // Each sign gets a warning, which names the file that it was taken from.
  const glossed = (gloss) => sigml(sign(manual('<wobble/>'), `gloss="${gloss}"`));
  const folder = folderOf(context, {
    'a.sigml': glossed('Tea'), 'b.sigml': glossed('Jam'), 'c.sigml': glossed('JAM'), 'd.sigml': glossed('JAM'), 'tea.sigml': glossed('X'),
  });
  const files = issuesOf(play(sentence(['Tea', 'TEA', 'jam', 'JAM']), ['--signs', folder])).map((issue) => issue.match(/in (\w+)\.sigml/)[1]);
  assert.deepEqual(files, ['a', 'tea', 'b', 'c']);
});

test('a bad file costs only its own signs, and a sign\'s warnings name its file', (context) => {
  const folder = folderOf(context, {
    'broken.sigml': '<sigml>\n<a></sigml>',
    'odd.sigml': sigml(sign(manual('\n<wobble/>'))),
    'tokens.sigml': '<sigml><hns_sign gloss="TOKENS"/></sigml>',
  });
  const result = play(sentence(['ODD', 'TOKENS']), ['--signs', folder]);
  assert.match(result.stderr, /broken\.sigml:2: warning: .*not closed\n.*1 of 3 files are left out/);
  assert.deepEqual(issuesOf(result).map((issue) => issue.split(/ is /)[0]), [
    '/gloss/0: in odd.sigml, line 2, column 1: <wobble>', '/gloss/1: in tokens.sigml, line 1, column 8: the sign "TOKENS"',
  ]);
  assert.match(run(['check', '--signs', folder]).stdout, /^odd\.sigml:2: .*\ntokens\.sigml:1: .*\nsigns: 0 of 2 files have no warning\n$/);
  const { status, stderr } = run(['check', '--signs', folderOf(context, {})]);
  assert.equal(status, 1);
  assert.match(stderr, /no NAME\.sigml here/);
});
