// Checks that the parser and schemas/ agree. Outgoing messages are validated in every other test.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inProject, jsonLines, run, schemas, validators } from '../support.js';

const INCOMING = ['behaviours', 'stop', 'subscribe', 'unsubscribe', 'ack', 'avatar', 'list', 'ping', 'check', 'chunk', 'target', 'xml'];

test('the committed schemas are those that the tables give (scripts/write-schemas)', () => {
  for (const type of [...INCOMING, 'tool', 'tool-openai', 'tool-gemini']) assert.deepEqual(schemas[type], JSON.parse(run(['schema', type]).stdout));
});

test('the examples are valid', () => {
  const read = (name) => readFileSync(inProject(`examples/${name}`), 'utf8');
  const messages = [...jsonLines(read('composition.jsonl')), ...['hello', 'think', 'offer'].map((name) => JSON.parse(read(`${name}.json`)))];
  for (const message of messages) assert.ok(validators[message.type ?? 'behaviours'](message), message.id);
});

const { definitions } = schemas.behaviours;

/** Values on both sides of everything that a schema says about one key. */
function probes(schema) {
  const resolved = schema.$ref ? definitions[schema.$ref.split('/').at(-1)] : schema;
  const { anyOf, enum: listed, minimum, maximum, items, minItems, properties } = resolved;
  if (properties) return Object.entries(properties).flatMap(([key, inner]) => probes(inner).map((value) => ({ [key]: value })));
  return [
    ...(anyOf ?? []).flatMap(probes),
    ...(listed ?? []),
    ...(maximum === undefined ? [] : [minimum, maximum, minimum - 1, maximum + 1]),
    ...(items ? probes(items).map((value) => Array(minItems ?? 1).fill(value)) : []),
    ...['ul', 'uo', '099', '25', '16', '2_PAD_BACK', 'FOREARM_FRONT', 'zzz', true, 2, 2.5, [], {}],
  ];
}

/** What each kind needs before any one key can be judged alone. */
const BASES = {
  face: { lexeme: 'ARCH' },
  blink: {},
  gaze: {},
  head: {},
  speech: { text: 'a' },
  gesture: { handshape: 'FLAT', direction: 'l' },
  animation: { name: 'DANCING' },
  namedGesture: { lexeme: 'WAVE' },
  pointing: { target: 'LEFT' },
  state: { state: 'idle' },
  posture: { stance: 'SITTING' },
  wait: {},
  constraint: { points: [0, 0] },
};

/** Complaints that a schema cannot make, because they are about two keys, about meaning or about other messages. */
const BEYOND_SCHEMAS = /no effect without|looks like a sentence|ARPABET|no sides|no midpoint|before the point|after the end|speech lasts|fit before the end|no animation|that play at once/;

/** More such complaints, about values that a schema may also refuse for other reasons. */
const OF_MEANING = /unknown (target|gesture)|no signs are loaded|no effect on a voice|not base64|needs a "sampleRate|open stream|needs either|two points|only constraints|not XML|is not well|impossible/;

/** Numbers as strings and fingers as numbers, which the parser forgives and the schemas leave out. */
function isLoose(key, value) {
  if (typeof value === 'object') return Object.values(value).some((part) => isLoose('', part));
  return /fingers/i.test(key) ? typeof value === 'number' : !/bend|finger/i.test(key) && /^"\d+"$/.test(JSON.stringify(value));
}

/** These hold whole behaviours, which are probed one kind at a time. */
const HOLDERS = ['data', 'behaviours', 'behaviors', ...Object.keys(BASES).flatMap((kind) => definitions[kind].properties.type.enum)];

test('for every key, the parser complains of just the values that the schema refuses', () => {
  const cases = [];
  const add = (type, base, properties) => {
    for (const [key, schema] of [...Object.entries(properties), ['unheardOf', {}]]) {
      const values = key === 'type' || HOLDERS.includes(key) ? [] : probes(schema).filter((value) => !isLoose(key, value));
      cases.push(...values.map((value) => ({ type, message: { ...base, [key]: value } })));
    }
  };
  for (const [kind, base] of Object.entries(BASES)) {
    const { properties } = definitions[kind];
    for (const name of properties.type.enum) cases.push({ type: 'behaviours', message: { type: name, ...base } });
    add('behaviours', { type: properties.type.enum[0], ...base }, properties);
  }
  add('behaviours', { data: [] }, definitions.block.properties);
  for (const type of INCOMING.slice(1)) add(type, { type, ...(type === 'target' && { name: 'a', position: [0, 0, 1] }) }, schemas[type].properties);

  const { stdout } = run(['check', '-'], cases.map(({ message }) => JSON.stringify(message)).join('\n'));
  const complaints = new Map();
  for (const [, line, text] of stdout.matchAll(/^standard input:(\d+): (.*)$/gm)) {
    if (!BEYOND_SCHEMAS.test(text)) complaints.set(line - 1, text);
  }
  const disagreements = cases
    .map(({ type, message }, index) => ({ message, valid: validators[type](message), complaint: complaints.get(index) }))
    .filter(({ valid, complaint }) => valid === Boolean(complaint) && !OF_MEANING.test(complaint));
  assert.deepEqual(disagreements.map((row) => JSON.stringify(row)), []);
  assert.ok(complaints.size > 1000 && cases.length - complaints.size > 1000);
});
