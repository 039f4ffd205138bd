// Whole BML 1.0 scripts of our own. They cover what standard.test.js checks on the compliance suite, so that a
// clone without ../shared checks it too.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inProject, render } from '../support.js';

const [welcome, follow, cut] = ['welcome', 'follow', 'cut'].map((name) => readFileSync(inProject(`tests/fixtures/bml/${name}.xml`), 'utf8'));

function play(text) {
  const { status, lines, ofType } = render(text, '--no-idle', '--fps', '1', '--target', 'chair=-1,1,2');
  assert.deepEqual([status, lines.flatMap(({ warnings, errors }) => warnings ?? errors ?? [])], [0, []]);
  const progress = ofType('progress');
  return { progress, timeOf: (name, block = 'welcome') => progress.find(({ sync, id }) => sync === name && id === block).t };
}

const STROKE = 'start ready strokeStart stroke strokeEnd relax end';
const POINTS = {
  nod: STROKE, greeting: 'start name seat end', beat: STROKE, point: STROKE,
  look: 'start ready relax end', brows: 'start attackPeak relax end', sit: 'start ready relax end',
};

test('a script reports every point once, in order, at the times that it requires', () => {
  const { progress, timeOf } = play(welcome);
  const points = progress.map(({ sync }) => sync.split(':'));
  for (const [id, names] of Object.entries(POINTS)) {
    assert.equal(points.filter(([behaviour]) => behaviour === id).map(([, name]) => name).join(' '), names, id);
  }
  assert.deepEqual([points[0], points.at(-1)], [['start'], ['end']]);
  const required = {
    'greeting:start': 2, 'nod:start': timeOf('greeting:name'), 'nod:end': 6, 'beat:stroke': timeOf('greeting:seat'),
    'point:start': timeOf('beat:end') + 0.5, 'point:end': 9, 'look:start': 0.5, 'look:end': 7, 'brows:end': 0.0001, 'sit:start': 7, end: 10,
  };
  for (const [name, time] of Object.entries(required)) assert.ok(Math.abs(timeOf(name) - time) < 1e-5, `${name} is at ${timeOf(name)}, not ${time}`);
});

test('scripts append, are replaced, and may then use their ids again', () => {
  assert.equal(play(welcome + follow).timeOf('start', 'follow'), 10);
  const { progress } = play(welcome + follow + cut.replace('id=', 'at="3" id=') + welcome + follow);
  const ends = progress.filter(({ sync }) => sync === 'end').map(({ id, interrupted }) => `${id}${interrupted ? '!' : ''}`);
  assert.deepEqual(ends, ['welcome!', 'follow!', 'cut', 'welcome', 'follow']);
});

test('a script without an id is refused', () => {
  const { status, lines } = render(follow.replace(' id="follow"', ''), '--fps', '1');
  assert.deepEqual([status, lines.filter(({ type }) => /error|accepted/.test(type)).map(({ type }) => type)], [1, ['error']]);
});
