// Slips in typing a message: a bracket or a quote that is left out, and a key whose loss would do harm.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { endOf, inProject, patient, render, run, scratch, serve } from '../support.js';

const NESTED = [
  { id: 'x', data: [{ type: 'gesture', config: { dominant: 'LEFT' }, start: 1 }, { type: 'gaze', target: [1, 2, 3] }, { type: 'blink', id: "it's // } [" }] },
  { gaze: { target: 'UP' }, head: { lexeme: 'NOD' }, gesture: [{ lexeme: 'WAVE' }], start: 1 },
];
const LAYOUTS = [
  readFileSync(inProject('examples/hello.json'), 'utf8').trim(),
  '{"gaze": {"target": "UP"},\n "head": {"lexeme": "NOD"},\n "blink": {"start": 1}}',
  '{"type":"behaviours","data":[\n{"type":"blink"},\n{"type":"head"}\n]}',
  ...NESTED.flatMap((message) => [0, 2, '\t'].map((indent) => JSON.stringify(message, null, indent))),
  JSON.stringify(NESTED[1], null, 4).replaceAll('\n', '\r\n'),
];

/** The message without each closing bracket or quote in turn, and the line of the last text before the gap. */
const withGaps = (message) => [...message.matchAll(/"[^"]*"|[}\]]/g)].map(({ 0: token, index }) => {
  const before = message.slice(0, index + token.length - 1);
  return { text: before + message.slice(before.length + 1), line: before.trimEnd().split('\n').length, missing: token.at(-1) };
});
const GAPS = LAYOUTS.flatMap(withGaps);
const causeOf = ({ missing }) => (missing === '"' ? 'has no closing quote' : `"${missing}" is missing`);

test('check places a missing bracket or quote, and reads the messages round it', (t) => {
  const stem = scratch(t, 'gap');
  const after = ['{"type":"head"}', '<bml id="a" xmlns="http://www.bml-initiative.org/bml/bml-1.0"/>'];
  GAPS.forEach(({ text }, index) => writeFileSync(stem + index, `[]\n${text}\n${after[index % 2]}\n[]\n`));
  const report = run(['check', ...GAPS.map((_, index) => stem + index)]).stdout.split('\n');
  GAPS.forEach((gap, index) => {
    const [error, summary] = report.slice(2 * index);
    const line = gap.line + 1;
    assert.ok(error.startsWith(`${stem}${index}:${line}: error: not JSON at line ${line},`) && error.includes(causeOf(gap)), `${error}\n${gap.text}`);
    assert.match(summary, /3 of 4 messages playable/, gap.text);
  });
});

test('the daemon and render give the same place', patient, async (t) => {
  const client = await (await serve(t)).connect();
  for (const gap of GAPS) {
    for (const rest of ['', '\n{"type":"head"}\n']) {
      const [{ message }] = (await client.ask(gap.text + rest)).errors;
      assert.ok(message.includes(`at line ${gap.line},`) && message.includes(causeOf(gap)), `${message}\n${gap.text}`);
    }
  }
  const { stderr } = render('[\n  {"type":"blink",\n  {"type":"head"}\n]');
  assert.equal(stderr, 'standard input:2: error: not JSON at line 2, column 18: a bracket is not closed; "}" is missing here, for the "{" on line 2\n');
});

test('other faults are not taken for a missing bracket', () => {
  for (const text of ['[\n{"type":"blink"}\n{"type":"head"}\n]', '{"type":"blink",{"a":1}}', '[{"type":"blink"]}', '{"say":"a "b" c"}']) {
    const errors = render(text).ofType('error').flatMap((reply) => reply.errors);
    assert.deepEqual(errors.map(({ message }) => /not JSON/.test(message) && !/missing|no closing/.test(message)), [true], text);
  }
});

test('a message that would do more for want of a key is refused, with the key to use', patient, async (t) => {
  const client = await (await serve(t)).connect();
  await client.ask({ id: 'a', type: 'speech', stream: true, silent: true });
  const refusals = [
    ...['stop', 'pause', 'resume', 'chunk'].flatMap((type) => [
      ...['idd', 'di', 'if', '_id', 'name', 'block', 'blockId', 'block_name', 'bmlId', 'speechID'].map((key) => [{ type, [key]: 'a' }, key, 'id']),
      ...['handel', 'hanlde', 'blockHandle'].map((key) => [{ type, id: 'a', [key]: 1 }, key, 'handle']),
      [{ type, ids: ['a'] }, 'ids', 'id'],
    ]),
    [{ type: 'voice', name: 'flite' }, 'name', 'voice'], [{ type: 'voice', language: 'en' }, 'language', 'lang'],
    [{ composition: 'REPLACE', type: 'behaviours', dta: [{ type: 'blink' }] }, 'dta', 'data'],
  ];
  for (const [message, key, meant] of refusals) {
    const { type, tag, errors } = await client.ask({ ...message, tag: 1 });
    assert.deepEqual([type, tag, errors.map(({ path }) => path), errors[0].message.includes(`"${meant}"`)], ['error', 1, [`/${key}`], true], JSON.stringify(message));
  }
  assert.equal((await client.ask({ type: 'stop', id: '' })).type, 'error');
  client.send({ type: 'stop', ID: 'a' });
  assert.equal((await client.first(endOf('a'))).interrupted, true, 'none of those had stopped it');
});

test('harmless keys beside a stop get a warning at most', () => {
  const stopped = (keys) => {
    const { status, ofType } = render(`{"id":"a","type":"head"}{"id":"b","type":"head"}${JSON.stringify({ type: 'stop', at: 0.5, ...keys })}`, '--fps', '1');
    assert.equal(status, 0, JSON.stringify(keys));
    return ofType('progress').filter(({ interrupted }) => interrupted).map(({ id }) => id).join('');
  };
  assert.equal(stopped({ reason: 'barge-in', requestId: 7, session_id: 's', uid: 'u', ip: '::1', t: 1, timestamp: 2, block: true, name: null, id: null }), 'ab');
  for (const keys of [{ Id: 'a' }, { id: 'a', name: 'greeting', handle: null }, { handle: 1, id: null }]) assert.equal(stopped(keys), 'a');
});
