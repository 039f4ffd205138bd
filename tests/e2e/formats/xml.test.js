// XML as people save and send it, wherever JSON is taken.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { UP, manual, sigml, sign } from '../signing.js';
import { endOf, inProject, jsonLines, patient, render, run, scratch, serve } from '../support.js';

const CLEAN = sigml(sign(`\n${manual(UP)}\n`, 'gloss="CAFÉ"'));
const declared = (encoding, text = CLEAN) => `<?xml version="1.0" encoding="${encoding}"?>\n${text}`;
const LATIN = Buffer.from(declared('ISO-8859-1'), 'latin1');
const WIDE = Buffer.from(`\ufeff${declared('UTF-16')}`, 'utf16le');
const errorOf = (text, ...flags) => render(text, '--duration', '0', ...flags).ofType('error')[0].errors.map(({ path, message }) => `${path}: ${message}`).join();

test('a file reads the same however it was saved', () => {
  const expected = run(['convert', '-'], CLEAN).stdout;
  assert.equal(jsonLines(expected)[0].data[0].gloss, 'CAFÉ');
  for (const [name, text] of Object.entries({
    'a byte-order mark': `\ufeff${declared('UTF-8')}`,
    'CRLF, and space first': `\r\n  ${declared('UTF-8').replaceAll('\n', '\r\n')}\r\n`,
    'Latin-1': LATIN,
    'UTF-16': WIDE,
    'UTF-16, big end first and unmarked': Buffer.from(declared('UTF-16'), 'utf16le').swap16(),
    'recoded, with its old declaration': declared('ISO-8859-1'),
    'a DOCTYPE and comments': `<!DOCTYPE sigml SYSTEM "sigml.dtd"><!-- a -->${CLEAN}<!-- b -->`,
    'a namespace': CLEAN.replace('<sigml>', '<sigml xmlns="urn:example" xmlns:x="urn:x" x:note="1">'),
    'a character reference': CLEAN.replace('É', '&#xC9;'),
    'no <sigml>': CLEAN.replace(/<\/?sigml>/g, ''),
  })) {
    const { stdout, stderr } = run(['convert', '-'], text);
    assert.deepEqual([stdout, stderr], [expected, ''], name);
  }
  for (const [encoding, bytes, gloss] of [['windows-1252', '\x8c', 'Œ'], ['Shift_JIS', '\x8e\xe8', '手']]) {
    const text = Buffer.from(declared(encoding, CLEAN.replace('CAFÉ', bytes)), 'latin1');
    assert.equal(jsonLines(run(['convert', '-'], text).stdout)[0].data[0].gloss, gloss);
  }
});

test('bad XML is refused with its line, its column and the cause', (context) => {
  const entity = scratch(context, 'entity.xml');
  writeFileSync(entity, sign(manual(UP)));
  for (const [text, expected] of [
    ['\n<sigml>\n <hamgestural_sign>\n</sigml>', /^line 4, column 3: not XML: <hamgestural_sign> of line 3 is not closed$/],
    ['<sigml>\n<é gloss=“A”/></sigml>', /^line 2, column 10: .*straight quotes/],
    ['<!-- a --> title <sigml/>', /^line 1, column 12: .*before the first element/],
    ['<sigml>', /<sigml> of line 1 is not closed/],
    ['<html/>', /^line 1, column 1: <html> is no message; .*<sigml>/],
    ['<sigml/>', /holds no sign/],
    ['<sigml><hns_sign gloss="A"/></sigml>', /^line 1, column 8: the sign "A" is in HamNoSys tokens/],
    [Buffer.from(CLEAN, 'latin1'), /^line 1, column 36: this is not UTF-8/],
    [Buffer.from(declared('Klingon'), 'latin1'), /the encoding "Klingon" is unknown/],
    [`<!DOCTYPE sigml [<!ENTITY e SYSTEM "${entity}">]><sigml>&e;</sigml>`, /<!ENTITY> declarations are not read/],
    ['<!DOCTYPE sigml [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><sigml>&b;</sigml>', /<!ENTITY> declarations are not read/],
    [`<!DOCTYPE sigml SYSTEM "s.dtd">${CLEAN.replace('É', '&Eacute;')}`, /the entity &Eacute; is unknown/],
    ['<a>'.repeat(33), /^line 1, column 97: elements are nested past the limit of 32/],
    [`<a>${'<b/>'.repeat(400000)}</a>`, /past the limit of 400000 elements/],
    [`<a xmlns="${'u'.repeat(257)}"/>`, /namespace is past the limit/],
  ]) {
    assert.match(errorOf(text), expected);
  }
  assert.match(errorOf(sigml(...Array(3).fill(sign(manual(UP)))), '--max-behaviours', '9'), /^line \d+, .* past the limit of 9 behaviours/);
});

test('a file may mix JSON and XML, and check gives the line of each issue', () => {
  const { status, stdout } = run(['check', '-'], `{"type":"blink"}\n${declared('UTF-8')} {"type":"blink"}\n\ufeff${sigml(sign(`${manual('')}\n  <odd/>`))}`);
  assert.equal(status, 0);
  assert.equal(stdout, 'standard input:7: warning: line 7, column 3: <odd> is not played inside <hamgestural_sign>\n'
    + 'standard input: 4 of 4 messages playable, 1 warning\n');
});

test('what convert prints renders as the input does', () => {
  const input = ['hello.json', 'signs/town.sigml', 'composition.jsonl'].map((name) => readFileSync(inProject(`examples/${name}`), 'utf8')).join('');
  const [direct, converted] = [input, run(['convert', '-'], input).stdout].map((text) => run(['render', '--fps', '10', '-'], text).stdout);
  assert.ok(direct.length > 10000 && direct === converted);
  const { status, stdout, stderr } = run(['convert', '-'], '{"type":"blink"}<sigml>');
  assert.deepEqual([status, stdout], [1, '{"type":"blink"}\n']);
  assert.match(stderr, /error: .*not closed/);
});

test('the daemon takes XML and sentences on the socket and by POST, and its recording replays them', patient, async (context) => {
  const recording = scratch(context, 'show.jsonl');
  const daemon = await serve(context, ['--record', recording, '--signs', inProject('examples/signs'), '--fps', '10']);
  const client = await daemon.connect();
  await client.ask({ type: 'subscribe' });
  assert.equal((await client.ask(CLEAN)).type, 'accepted');
  for (const body of [LATIN, WIDE]) assert.equal((await (await daemon.post(body)).json()).type, 'accepted');
  assert.equal((await daemon.post('<sigml>')).status, 400);
  client.send({ type: 'sign', id: 's', gloss: ['hello'], speed: 2 });
  const live = (await client.until(endOf('s'))).filter(({ type }) => type === 'frame');
  daemon.child.kill('SIGTERM');
  await daemon.exited;

  const { status, ofType } = render(readFileSync(recording));
  assert.equal(status, 0);
  assert.equal(ofType('accepted').length, 4);
  assert.ok(live.length > 0);
  for (const frame of live) assert.deepEqual(ofType('frame').find(({ seq }) => seq === frame.seq), frame);
});
