// Writes each target's seeds and its dictionary: shows | node write.js FOLDER
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inProject, jsonLines, schemas } from '../../e2e/support.js';
import { avatars } from './avatars.js';
import { instanceOf } from './instances.js';
import { conversations, references, soundWords, sounds, texts } from './voices.js';
import { xmlSeeds, xmlWords } from './xml.js';

const folder = process.argv[2];
const INSTANCES = 120;
const LONGEST_BLOCK_BYTES = 1000; // longer ones play slowly, and add nothing
const JSON_TOKENS = ['\\u0000', '\\ud83d', '\\ude00', '1e999', '-0', '"":', '[]', '{}', 'null'];

const textsIn = (path, pattern) => readdirSync(inProject(path)).filter((name) => pattern.test(name))
  .map((name) => readFileSync(inProject(`${path}/${name}`), 'utf8'));
const documentsIn = (path) => textsIn(path, /\.json$/).map((text) => JSON.parse(text));
const asLines = (...documents) => documents.map((document) => JSON.stringify(document)).join('\n');
const times = (make) => Array.from({ length: INSTANCES }, (_, seed) => make(seed + 1));

/** Every key and every short text in a document. */
function wordsIn(value) {
  if (typeof value === 'string') return /^[\w.:-]{2,40}$/.test(value) ? [value] : [];
  return Object.entries(value ?? {}).flatMap((entry) => entry.flatMap(wordsIn));
}

function write(target, seeds, words) {
  mkdirSync(join(folder, target), { recursive: true });
  seeds.forEach((seed, index) => writeFileSync(join(folder, target, `${index}`), seed));
  writeFileSync(join(folder, `${target}.dict`), `${asLines(...new Set(words))}\n`);
}

const { behaviours, face } = schemas;
const behaviour = (name, seed) => instanceOf(behaviours, behaviours.definitions[name], seed);
const shows = jsonLines(readFileSync(0, 'utf8').replaceAll("'", '"'));
const others = ['stop', 'pause', 'resume', 'voice', 'subscribe', 'unsubscribe', 'avatar', 'list', 'chunk', 'hear', 'target'].map((type) => schemas[type]);

write('messages', [
  ...documentsIn('examples').map((document) => asLines(document)),
  ...['examples', 'docs/images'].flatMap((path) => textsIn(path, /\.jsonl$/)),
  ...[...shows, ...conversations].map((messages) => asLines(...messages)),
  ...others.map((schema) => asLines(instanceOf(schema, schema, 1))),
  ...times((seed) => asLines(behaviour('block', seed))).filter(({ length }) => length < LONGEST_BLOCK_BYTES),
  ...times((seed) => asLines([behaviour('behaviour', seed)], { type: 'stop', at: 0.5 })),
  ...times((seed) => asLines([behaviour('gesture', seed)])),
], [...wordsIn([behaviours, others]), ...references, "<sync id='here'/>", ...JSON_TOKENS]);

write('faces', [
  ...[...documentsIn('faces'), ...documentsIn('examples/faces')].map((document) => asLines(document)),
  ...times((seed) => asLines({
    version: 1,
    layers: [{ name: 'a' }],
    rules: [{ ...instanceOf(face, face.definitions.rule, seed), layers: 'a' }],
  })),
], [...wordsIn(face), ...JSON_TOKENS]);

const RULES = { version: 1, rules: { a: { words: ['no way', 'größ*', '🎉'], oneHand: ['WAVE'], head: 'NOD', emotion: 'FEAR' }, beat: { bothHands: [] } } };
write('rules', [asLines(RULES)], [...wordsIn(documentsIn('conversation')).slice(0, 200), ...JSON_TOKENS]);

write('avatars', avatars, [
  ...avatars.slice(0, -1).flatMap((seed) => wordsIn(jsonLines(seed.toString().split('\n', 2).join('\n')))),
  ...wordsIn(schemas.rig), ...JSON_TOKENS, '%2e', '../', 'data:',
]);

write('audio', sounds, soundWords);

write('decoder', [], [...soundWords, 'fLaC', 'ID3', 'OpusHead', 'APETAGEX']);

write('reading', texts, ['```', '](', 'https://', '&#', 'million', 'km/h', 'Dr.']);

write('chunks', ['2\r\n[]\r\n0\r\n\r\n', 'A;name=value\r\n0123456789\r\n1\nx\n0\n'], ['ffffffffffffffff']);

write('xml', xmlSeeds, xmlWords);
