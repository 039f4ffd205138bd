// A program that was written against release 0.1.0's libbml.h, on today's library.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Model, folder, jointsOf, save } from '../e2e/models.js';
import { inBuild, inProject, patient, sanitizerFlags } from '../e2e/support.js';

const STORED = inProject('tests/release/stored');
const HEADER = readFileSync(join(STORED, 'libbml.h'), 'utf8').replace(/\/\*[^]*?\*\//g, '');
const PROGRAM = inProject('tests/release/program.c');
/** As the release's docs/architecture.md gives it. */
const ARCHIVE = [inBuild('libbml.a'), '-lcjson', '-lexpat', '-lutf8proc', '-lm'];

const output = (command, ...args) => execFileSync(command, args, { encoding: 'utf8', ...patient });
const symbols = (...args) => output('nm', '-j', ...args).split('\n').filter((line) => line && !line.endsWith(':'));

function compile(...args) {
  const path = join(folder, 'program');
  output('cc', '-std=c11', '-Werror', ...sanitizerFlags(), ...args, '-o', path);
  return path;
}

/** Runs program.c, and returns a function that gives the words of each line of one name. */
function runProgram(...linking) {
  const path = compile(`-I${STORED}`, PROGRAM, ...linking);
  const lines = output(path, join(STORED, 'face.json'), inBuild('web/character.glb'), join(STORED, 'overrides.json')).trim().split('\n');
  return (name) => lines.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1));
}

const EXPECTED = {
  invalid: ['0 1 /composition'],
  say: ['1 1 /0/say'],
  xml: ['1 0 -'],
  outcome: ['1', '2', '3', '5', '4'],
  refusal: ['1'],
  receipt: ['0 b 0 3000000'],
  progress: [
    'b - start 0 0 7', 'b jaw start 0 0 7', 'b jaw attackPeak 1000 0 7', 'b jaw relax 2000 0 7', 'b jaw end 3000 0 7', 'b - end 3000 0 7',
    's - start 0 0 7', 's - end 0 0 7', 'w - start 1000 0 7', 'w - end 2500 1 7',
  ],
  queue: ['1 1 3000000'],
  settled: ['0', '1'],
  open: ['1'],
  notice: ['0 s 7 0 375 0'],
  sound: ['s 0 8000 3 1000'],
  heard: ['1 1500 2 two|One two'],
  face: ['0 0'],
  layer: ['head - 0 10 20 0 1 1 1 1', 'eyes shut 0 0 0 0 1 1 1 0.5', 'beak - 2 0 0 0 1 1 1 1', 'tuft - 0 0 0 0 1 1 1 1'],
};

function assertPlays(linesOf) {
  for (const [name, lines] of Object.entries(EXPECTED)) assert.deepEqual(linesOf(name), lines, name);
  const rows = linesOf('joint').map((line) => line.split(' '));
  const rig = { joints: rows.map(([name, parent, ...rest]) => ({ name, parent: rows[parent]?.[0], position: rest.slice(0, 3).map(Number) })) };
  const { rightHand, rightLowerArm, leftHand } = jointsOf(rig, { joints: Object.fromEntries(rows.map((row) => [row[0], row.slice(5).map(Number)])) });
  assert.ok(rightHand.at.y > rightLowerArm.at.y + 0.1 && rightHand.at.y > leftHand.at.y + 0.2, 'the right hand does not wave');
  assert.ok(linesOf('weight jawOpen')[0] > 0.3, 'the jaw is shut');
  assert.ok(linesOf('hips')[0] < -0.2, 'the character does not crouch');
  assert.ok(linesOf('next')[0] > 1e6 && linesOf('next')[0] <= 2e6);
}

function assertReadsAvatar(linesOf) {
  assert.deepEqual(linesOf('avatar'), ['0 0 0 1 1 0 hips 1 1']);
  const { meshes } = new Model().json;
  const moved = linesOf('morph jawOpen').map((line) => line.split(' ')).map(([mesh, index, weight]) => `${meshes[mesh].extras.targetNames[index]} ${weight}`);
  assert.deepEqual(new Set(moved), new Set(['jawOpen 1']));
}

test('the program calls every function of the released header', () => {
  const called = symbols('-u', compile(`-I${STORED}`, '-c', PROGRAM)).filter((name) => name.startsWith('bml_'));
  assert.deepEqual(new Set(called), new Set(HEADER.match(/\bbml_\w+(?=\()/g)));
});

test('it runs on the archive', () => {
  const linesOf = runProgram(...ARCHIVE, '-lmeshoptimizer');
  assertPlays(linesOf);
  assertReadsAvatar(linesOf);
});

test('it needs no meshoptimizer if it reads no avatar', () => assertPlays(runProgram('-DWITHOUT_AVATARS', ...ARCHIVE)));

test('it runs on the shared library, under the released soname', () => {
  const linesOf = runProgram(inBuild('deploy/libbml.so.0'), `-Wl,-rpath,${inBuild('deploy')}`);
  assertPlays(linesOf);
  assertReadsAvatar(linesOf);
});

/** C statements that print the size, place and kind of each released member, and the value of each constant. */
function layoutStatements() {
  const print = (expression) => `printf("${expression} %lld\\n", (long long)(${expression}));`;
  const structs = [...HEADER.matchAll(/typedef struct \{([^}]*)\} (\w+);/g)].flatMap(([, body, type]) => {
    const members = body.replace(/\(\*(\w+)\)\([^)]*\)/g, '$1').match(/\w+(?=(\[\w+\])*[,;])/g);
    const facts = members.flatMap((name) =>
      [`offsetof(${type}, ${name})`, `sizeof((${type} *)0)->${name}`, `__builtin_classify_type(((${type} *)0)->${name})`]);
    return [`sizeof(${type})`, ...facts];
  });
  return [...structs, ...new Set(HEADER.match(/\bBML_\w+/g))].map(print);
}

test("today's header has the released layouts, constants and prototypes", () => {
  const statements = layoutStatements();
  assert.ok(statements.length > 250);
  // The compiler refuses a second prototype that differs from the first.
  const prototypes = HEADER.match(/^\w[^;{}#]*\bbml_\w+\([^)]*\);/gm);
  assert.equal(prototypes.length, HEADER.match(/\bbml_\w+\(/g).length);
  const source = save('layout.c', ['#include <libbml.h>', '#include <stdio.h>', ...prototypes, 'int main(void) {', ...statements, '}'].join('\n'));
  const [released, today] = [STORED, inProject('include')].map((headers) => output(compile(`-I${headers}`, source)));
  assert.equal(today, released);
});

test('the archive defines no global name that could clash with a program’s own', () => {
  const defined = symbols('--defined-only', '--extern-only', inBuild('libbml.a'));
  assert.ok(defined.includes('bml_message_parse'));
  assert.equal(defined.filter((name) => !name.startsWith('bml_')).join(' '), '');
});
