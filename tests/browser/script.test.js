// How the editor reads a script. These run without a browser.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { seeded } from '../e2e/models.js';
import { jsonLines, render, run } from '../e2e/support.js';
import { importSource, inProject } from './support.js';

const { splitScript } = await importSource('web/viewer/editor/split.ts');
const { tokenize } = await importSource('web/viewer/editor/source.ts');
const { layOut } = await importSource('web/viewer/editor/layout.ts');
const { suggestAt } = await importSource('web/viewer/editor/suggestions.ts');

const examples = readdirSync(inProject('examples'))
  .filter((name) => /\.jsonl?$/.test(name))
  .map((name) => readFileSync(inProject(`examples/${name}`), 'utf8'));
const messagesOf = (text) => splitScript(text).messages.map(({ start, end }) => text.slice(start, end));
const lineAt = (text, offset) => text.slice(0, offset).split('\n').length;

test('JSON and XML are cut into the messages that the command line finds', () => {
  const pieces = [
    '{"id":"}<bml>\\"","data":[]}',
    '[{"type":"blink"}]',
    '<bml id="a"/>',
    '<?xml version="1.0"?>\n<!-- {"type": <bml> -->\n<bml id="b>"><head id="h" lexeme="NOD"/></bml>',
    "<bml id='c'><speech id='s'><text>It's \"{ <![CDATA[</bml>]]></text></speech></bml><!-- > -->",
    readFileSync(inProject('examples/signs/HELLO.sigml'), 'utf8'),
  ];
  const random = seeded(1);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const chosen = Array.from({ length: 100 }, () => pick(pieces).trim());
  const script = chosen.map((piece) => piece + pick(['', ' ', '\r\n', '\n\uFEFF'])).join('');
  assert.deepEqual(messagesOf(script), chosen);
  assert.equal(jsonLines(run(['convert', '-'], script).stdout).length, chosen.length);
});

test('a missing bracket, comma, colon or quote is reported where it was', () => {
  const nested = { gaze: { target: [1, '2', 3] }, gesture: [{ config: { dominant: 'LEFT' }, hand: 'LEFT' }] };
  const values = [...examples.slice(0, 4).flatMap(messagesOf).map((text) => JSON.parse(text)), nested];
  const lines = values.map((value) => JSON.stringify(value)).join('\n');
  const indented = values.slice(-2).map((value) => JSON.stringify(value, null, 2)).join('\n');
  for (const whole of [lines, layOut(examples[0], 60), indented]) {
    const script = `${whole}\n<bml id="next"/>\n[]`;
    const tokens = tokenize(whole);
    for (const [index, { text, start, end }] of tokens.entries()) {
      for (const cut of /^[}\],:]$/.test(text) ? [start] : text[0] === '"' ? [start, end - 1] : []) {
        const broken = script.slice(0, cut) + script.slice(cut + 1);
        const { fault } = splitScript(broken);
        // A bracket that was alone on its line is missing after the line before.
        const places = [cut, tokens[index - 1].start].map((offset) => lineAt(broken, offset));
        const story = `${text} at "${broken.slice(cut - 30, cut + 20)}": ${fault?.cause}`;
        assert.ok(places.includes(lineAt(broken, fault?.start)), story);
        const words = { '"': 'quote of', ',': 'a comma is' }[text[0]] ?? `a ${text} is`;
        assert.ok(fault.cause.includes(words), story);
      }
    }
  }
});

test('what no small repair explains is left whole for the daemon', () => {
  for (const rest of ["{'type': 'blink'}\n[]", '[\n// a blink\n{"type":"blink"}]', '{"shift":True}', '```']) {
    assert.deepEqual(messagesOf(`[]\n${rest}`), ['[]', rest]);
  }
});

test('completion offers what the schemas allow at the cursor', async () => {
  const cast = { gestures: ['OWN'], avatars: ['ann'], voices: [{ name: 'flite:slt' }] };
  const cases = [
    ['{|', ['type', 'data', 'composition', 'gaze'], ['handshape']],
    ['{"data":[{"|"}]}', ['type'], ['id']],
    ['{"type":"|', ['stop', 'behaviours', 'faceEmotion'], []],
    ['[{"type":"|"}]', ['head'], ['stop']],
    ['[{"am|, "Type":"HEAD", "end":1}]', ['amount', 'repetition'], ['emotion', 'end', 'type']],
    ['[{"type":"head","lexeme":|}]', ['NOD'], ['ARCH', 'OWN']],
    ['{"face":{"lexeme":[{"lexeme":"AR|', ['ARCH'], ['NOD']],
    ['{"gesture":[{"lexeme":"|', ['OWN'], ['NOD']],
    ['{"type":"gesture","config":{"dominant":|', ['LEFT'], ['BOTH']],
    ['{"type":"gaze","shift":t|', [true], []],
    ['{"type":"blink"\n<bml id="{"/>\n{"type":"stop",|', ['id', 'handle'], ['data']],
    ['{"type":"avatar","name":"|', ['ann'], []],
    ['{"type":"speech","voice":"|', ['flite:slt'], []],
  ];
  for (const [text, wanted, unwanted] of cases) {
    const found = await suggestAt(text.replace('|', ''), text.indexOf('|')).list(async () => cast);
    const offered = (value) => found.some((each) => each.value === value);
    assert.deepEqual([...wanted, ...unwanted].filter(offered), wanted, text);
  }
});

test('no example leaves anything behind', () => {
  const statusAfter = (text) =>
    render(`${text}\n{"type":"query","at":30}`, '--fps', '1').lines.find(({ type }) => type === 'status');
  const untouched = statusAfter('');
  assert.deepEqual(untouched.shifts, []);
  for (const example of examples) assert.deepEqual(statusAfter(example), untouched);
});
