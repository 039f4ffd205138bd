// Users' own gestures, targets, and the tool for language models.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { degreesBetween } from '../signing.js';
import { inProject, patient, program, render, run, schemas, scratch, serve, validators } from '../support.js';

const SALUTE = [{ type: 'gesture', hand: 'RIGHT', locationBodyArm: 'FOREHEAD', side: 'R', handshape: 'FLAT', extfidir: 'UL', attackPeak: 0.5, relax: 1, end: 1.5 }];

function folderOf(context, files) {
  const folder = scratch(context, 'my gestures');
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), typeof text === 'string' ? text : JSON.stringify(text));
  return folder;
}

const framesOf = (message, ...flags) => render(message, '--no-idle', '--fps', '10', ...flags).ofType('frame');

test('a file in --gestures plays by its name much as it does by itself, and mirrored for the left hand', (t) => {
  const flags = ['--gestures', folderOf(t, {
    'Salute.JSON': `\uFEFF${JSON.stringify({ type: 'behaviours', data: SALUTE }, null, 2).replaceAll('\n', '\r\n')}`,
    'A_GREETING.json': [{ type: 'gesture', lexeme: 'salute', id: 'first' }, { type: 'gesture', lexeme: 'BOW', start: 'first:relax' }],
    'WAVE.json': SALUTE,
    '._Salute.json': 'not JSON',
    'notes.txt': 'not JSON',
  })];
  const plain = framesOf(SALUTE);
  for (const lexeme of ['SALUTE', 'wave', 'A_GREETING']) {
    const { joints } = framesOf({ type: 'gesture', lexeme }, ...flags)[7];
    for (const name of ['rightUpperArm', 'rightLowerArm', 'rightHand', 'rightIndexProximal']) {
      assert.ok(degreesBetween(joints[name], plain[7].joints[name]) < 15, `${name} in ${lexeme}`);
    }
  }
  const [x, y, z, w] = framesOf({ type: 'gesture', lexeme: 'SALUTE' }, ...flags)[7].joints.rightLowerArm;
  const left = framesOf({ type: 'gesture', lexeme: 'SALUTE', mode: 'LEFT_HAND' }, ...flags)[7].joints.leftLowerArm;
  assert.ok(left.every((part, axis) => Math.abs(part - [x, -y, -z, w][axis]) < 0.001));
  const { lines } = render({ type: 'gesture', id: 'g', lexeme: 'SALUTE', stroke: 2 }, '--fps', '1', ...flags);
  assert.deepEqual(['g:start', 'g:stroke', 'g:end'].map((name) => lines.find(({ sync }) => sync === name).t), [1.5, 2, 3]);
  assert.match(render({ type: 'gesture', lexeme: 'SALUT' }, ...flags).stderr, /\/lexeme: unknown gesture "SALUT"; the nearest is "Salute"/);
});

test('a file that cannot be a gesture is named, with the cause', (t) => {
  const cases = [
    ['[{"type":"gesture",}]', /BAD.json: error: .*line 1/],
    [[{ type: 'gesture', lexeme: 'BAD' }], /BAD.json: error: \/0\/lexeme: unknown gesture "BAD"/],
    [{ type: 'speech', say: 'Hi.', start: 1 }, /cannot have a voice/],
    [[{ ...SALUTE[0], shift: true }], /cannot have a shift/],
    [{ type: 'stop' }, /is a block of behaviours/],
    [Array(101).fill(SALUTE[0]), /limit of 100 behaviours/],
  ];
  for (const [content, cause] of cases) {
    const { status, stderr } = run(['check', '--gestures', folderOf(t, { 'BAD.json': content })]);
    assert.match(stderr, cause);
    assert.equal(status, 1);
  }
  assert.match(run(['check', '--gestures', '/absent']).stderr, /cannot read \/absent/);
});

test('check finds what depends on earlier messages', () => {
  const lines = [
    { type: 'pointing', target: 'door' },
    { type: 'target', name: 'door', position: [1, 1, 2] },
    { type: 'pointing', id: 'p', target: 'door' },
    { type: 'blink', start: 'p:stroke' },
    { type: 'blink', start: 'p:stroke', at: 9 },
  ];
  const { stdout, status } = run(['check', '-'], lines.map((line) => JSON.stringify(line)).join('\n'));
  assert.match(stdout, /^standard input:1: error: \/target: unknown target "door".*\nstandard input:5: warning: \/start: its block starts too late to keep to "p:stroke".*\n.*4 of 5/);
  assert.equal(status, 1);
});

test('targets are each character’s own, and outlast a change of avatar', patient, async (t) => {
  const daemon = await serve(t, ['--avatar', join(dirname(program), 'web/character.glb')]);
  const [client, other] = [await daemon.connect(), await daemon.connect('/characters/b')];
  client.send({ type: 'target', name: 'door', position: [1, 1.5, 2] });
  await client.ask({ type: 'avatar', name: 'builtin' });
  assert.equal((await client.ask({ type: 'gaze', target: 'door' })).type, 'accepted');
  assert.equal((await other.ask({ type: 'gaze', target: 'door' })).type, 'error');
  for (let count = 0; count < 256; count++) client.send({ type: 'target', name: `${count}`, position: [0, 0, 1] });
  assert.match((await client.first(({ type }) => type === 'error')).errors[0].message, /limit of 256 targets/);
});

test('the tool is short, lists every gesture, and what it allows plays', (t) => {
  const { lexeme, emotion, state, mode } = schemas.tool.input_schema.properties.data.items.properties;
  const gestures = readdirSync(inProject('gestures')).filter((name) => name.endsWith('.json')).map((name) => name.slice(0, -5));
  assert.deepEqual(lexeme.enum, [...gestures, 'NOD', 'SHAKE', 'TILT']);
  assert.ok(JSON.stringify(schemas.tool).length < 3000);
  const call = { composition: 'APPEND', data: [
    { type: 'speech', id: 'line', say: 'Over there.', expressivity: 0.5 },
    { type: 'gesture', lexeme: 'WAVE', amount: 2 },
    ...lexeme.enum.map((name) => ({ type: gestures.includes(name) ? 'gesture' : 'head', lexeme: name, stroke: 'line:there' })),
    ...emotion.enum.map((name) => ({ type: 'face', emotion: name, amount: 0.5, start: '0.5', end: 'line:end+0.2' })),
    ...state.enum.map((name) => ({ type: 'state', state: name, start: 'line:end' })),
    ...mode.enum.map((name) => ({ type: 'pointing', target: 'LEFT', mode: name })),
    { type: 'gaze', target: 'UP' },
  ] };
  assert.ok(validators.tool(call));
  assert.match(run(['check', '-'], JSON.stringify(call)).stdout, /^standard input: 1 of 1 message playable, 0 warnings/);
  assert.match(run(['schema', 'tool', '--gestures', folderOf(t, { 'SALUTE.json': SALUTE })]).stdout, /"SALUTE"/);
});
