// The tool's definitions keep each vendor's published rules, and what a model may then write is played.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import { render, run, schemas, scratch } from '../support.js';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const broken = (rules) => Object.keys(rules).filter((rule) => !rules[rule]);
const hasOnly = (object, keys) => Object.keys(object).every((key) => keys.includes(key));

/** A schema and all that are inside it, each with its level of nesting. */
function nodesOf(schema, depth = 1) {
  const inner = [...Object.values(schema.properties ?? {}), ...(schema.items ? [schema.items] : [])];
  return [{ schema, depth }, ...inner.flatMap((each) => nodesOf(each, depth + 1))];
}

/** From "Supported schemas" in OpenAI's guide to structured outputs, and its function tool. */
function breachesOfOpenAi({ type, name, strict, parameters }) {
  const nodes = nodesOf(parameters);
  const keys = nodes.flatMap(({ schema }) => Object.keys(schema.properties ?? {}));
  const values = nodes.flatMap(({ schema }) => schema.enum ?? []);
  const lengthOf = (texts) => sum(texts.map((text) => text?.length ?? 0));
  return [
    ...broken({
      heading: type === 'function' && strict === true && /^[\w-]{1,64}$/.test(name),
      root: parameters.type === 'object',
      size: keys.length <= 5000 && values.length <= 1000 && lengthOf([...keys, ...values]) <= 120000,
    }),
    ...nodes.flatMap(({ schema, depth }) => broken({
      depth: depth <= 10,
      keyword: hasOnly(schema, ['type', 'description', 'enum', 'items', 'properties', 'required', 'additionalProperties']),
      type: [schema.type].flat().every((each) => /^(string|number|integer|boolean|object|array|null)$/.test(each)),
      closed: !schema.properties || schema.additionalProperties === false,
      required: Object.keys(schema.properties ?? {}).every((key) => schema.required?.includes(key)),
      enum: !schema.enum || schema.enum.length <= 250 || lengthOf(schema.enum) <= 15000,
    })),
  ];
}

/** From FunctionDeclaration and Schema in the Gemini API's content.proto. */
function breachesOfGemini(tool) {
  return [
    ...broken({
      heading: hasOnly(tool, ['name', 'description', 'parameters']) && /^[\w-]{1,63}$/.test(tool.name) && tool.description,
      root: tool.parameters.type === 'OBJECT',
    }),
    ...nodesOf(tool.parameters).flatMap(({ schema }) => broken({
      keyword: hasOnly(schema, ['type', 'format', 'description', 'nullable', 'enum', 'items', 'properties', 'required']),
      type: ['STRING', 'NUMBER', 'INTEGER', 'BOOLEAN', 'ARRAY', 'OBJECT'].includes(schema.type),
      enum: !schema.enum || (schema.type === 'STRING' && schema.format === 'enum' && schema.enum.every((value) => value?.length > 0)),
      items: schema.type !== 'ARRAY' || schema.items,
      required: (schema.required ?? []).every((key) => key in schema.properties),
    })),
  ];
}

test("each vendor's tool keeps its rules, which Anthropic's breaks", () => {
  assert.deepEqual(breachesOfOpenAi(schemas['tool-openai']), []);
  assert.deepEqual(breachesOfGemini(schemas['tool-gemini']), []);
  const plain = { ...schemas.tool, parameters: schemas.tool.input_schema };
  assert.ok(breachesOfOpenAi(plain).includes('required'));
  assert.ok(breachesOfGemini(plain).includes('keyword'));
});

test("OpenAI's limits on enums are kept with any number of gestures, which are all offered", (t) => {
  const folder = dirname(scratch(t, 'gestures'));
  for (let count = 0; count < 1000; count++) writeFileSync(join(folder, `OWN_${count}.json`), '[{"type":"head"}]');
  const { stdout } = run(['schema', 'tool-openai', '--gestures', folder]);
  assert.deepEqual(breachesOfOpenAi(JSON.parse(stdout)), []);
  assert.equal(new Set(stdout.match(/OWN_\d+/g)).size, 1000);
});

/** Gemini's schema as a JSON Schema. */
const fromOpenApi = (schema) => JSON.parse(JSON.stringify(schema), (_, node) => {
  if (typeof node?.type !== 'string') return node;
  const orNull = (list, value) => list && (node.nullable ? [...list, value] : list);
  return { ...node, type: orNull([node.type.toLowerCase()], 'null'), enum: orNull(node.enum, null), format: undefined, nullable: undefined };
});

const offered = schemas.tool.input_schema.properties.data.items.properties;
const USED = [
  { type: 'speech', id: 'line', say: 'Over there.' },
  { type: 'gesture', lexeme: 'WAVE', stroke: 'line:there' },
  { type: 'head', lexeme: 'NOD', amount: 0.3 },
  { type: 'face', emotion: 'HAPPINESS', start: '0.5', end: 'line:end+0.2' },
  { type: 'gaze' },
  { type: 'pointing', target: 'LEFT', mode: 'LEFT_HAND' },
  { type: 'state', state: 'listening' },
];
const callWith = (unused) => ({
  composition: 'CONTINUE',
  data: USED.map((used) => ({ ...Object.fromEntries(Object.entries(offered).map(([key, schema]) => [key, unused(schema)])), ...used })),
});
const played = (message) => render(message, '--fps', '5').lines;

test('a call with every key present plays just as one without the unused keys', () => {
  assert.deepEqual(USED.map(({ type }) => type).sort(), [...offered.type.enum].sort());
  const allowed = [callWith(() => null), callWith((schema) => (schema.type === 'string' && !schema.enum ? '' : null))];
  for (const schema of [schemas['tool-openai'].parameters, fromOpenApi(schemas['tool-gemini'].parameters)]) {
    for (const call of allowed) assert.ok(new Ajv({ allowUnionTypes: true }).validate(schema, call));
  }
  const expected = played({ composition: 'CONTINUE', data: USED });
  assert.deepEqual(expected.flatMap(({ warnings = [], errors = [] }) => [...warnings, ...errors]), []);
  for (const call of [...allowed, callWith(() => ''), callWith(() => ' \t')]) assert.deepEqual(played(call), expected);
});

const complaintsOf = (messages) =>
  run(['check', '-'], messages.map((message) => JSON.stringify(message)).join('\n')).stdout.split('\n').slice(0, -2);

test('a blank in any optional key of any behaviour is absent, at every depth', () => {
  const needed = {
    face: { lexeme: [{ lexeme: 'ARCH', amount: '', side: ' ' }] },
    speech: { say: 'Hi.' },
    gesture: { handshape: 'FLAT', config: { dominant: '', handshapeBendRange: '' } },
    animation: { name: 'DANCING' },
    namedGesture: { lexeme: 'WAVE' },
    pointing: { target: 'LEFT' },
    state: { state: 'idle' },
    posture: { stance: 'SITTING' },
    constraint: { points: [0, 0] },
  };
  const { definitions } = schemas.behaviours;
  const kinds = definitions.behaviour.anyOf.map(({ $ref }) => $ref.split('/').at(-1));
  const blanks = Object.fromEntries(kinds.flatMap((kind) => Object.keys(definitions[kind].properties)).map((key) => [key, '']));
  const filled = kinds.filter((kind) => kind !== 'sign').map((kind) => ({ ...blanks, type: definitions[kind].properties.type.enum[0], ...needed[kind] }));
  assert.deepEqual(complaintsOf([filled, { head: blanks }, [{ type: 'speech', say: '', text: 'a' }]]), []);
});

test('a blank is still a value where one is needed, in timings and in chunks', () => {
  const refused = [
    [[{ type: '' }], '/0/type'],
    [[{ type: 'gesture', lexeme: '' }], '/0/lexeme'],
    [[{ type: 'pointing', target: ' ' }], '/0/target'],
    [[{ type: 'face', lexeme: { lexeme: '' } }], '/0/lexeme/lexeme'],
    [[{ type: 'speech', say: '', start: '' }], '/0/say'],
    [[{ type: 'speech', text: '' }], '/0/text'],
    [[{ type: 'speech', words: [{ value: 'a', start: 0, end: '' }] }], '/0/words/0/end'],
    [{ type: 'chunk', sampleRate: '' }, '/sampleRate'],
  ];
  const complaints = complaintsOf(refused.map(([message]) => message));
  const places = complaints.flatMap((line) => /error: (\S+): .*" ?"/.exec(line)?.[1] ?? []);
  assert.deepEqual(places, refused.map(([, path]) => path));
  const characters = [...'a b'].map((value, start) => ({ value, start }));
  assert.deepEqual(complaintsOf([[{ type: 'speech', text: ' ' }], [{ type: 'speech', characters }]]), []);
});

test("a blank in a block's own key is absent, also on a behaviour that is sent alone", () => {
  const blanks = { composition: '', id: '', start: ' ' };
  assert.deepEqual(played({ ...blanks, data: USED }), played({ data: USED }));
  assert.deepEqual(played({ ...blanks, type: 'head' }), played({ type: 'head' }));
});

test('the plan of a state whose other keys are blank can be played', () => {
  const data = [{ type: 'state', state: '', expressivity: 0.5 }, { type: 'speech', say: 'Hi.' }];
  assert.match(run(['check', '-'], run(['plan', '-'], JSON.stringify({ data })).stdout).stdout, /playable, 0 warnings/);
});
