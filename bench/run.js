// Prints the benchmark's figures: node run.js BUILD_FOLDER [GROUP]...
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { MEASURES } from './network/measures.js';

const [SIGNS, AVATAR] = ['../shared/signs/ngt.jsonl', '../shared/avatars/brunette.glb'];
const [build, ...chosen] = process.argv.slice(2);
const hasSigns = existsSync(SIGNS);

/** @param {string} text */
const jsonLines = (text) => text.trim().split('\n').map((line) => JSON.parse(line));

function readSigns() {
  const examples = readdirSync('examples').filter((name) => name.endsWith('.json'));
  const messages = hasSigns
    ? jsonLines(readFileSync(SIGNS, 'utf8')).map(({ message }) => message)
    : examples.map((name) => JSON.parse(readFileSync(`examples/${name}`, 'utf8')));
  return messages.map(({ data }) => JSON.stringify({ composition: 'APPEND', data }));
}

function* library() {
  const flags = hasSigns ? ['--signs', SIGNS, '--avatar', AVATAR] : [];
  for (const { measure, value, unit, target } of jsonLines(execFileSync(`${build}/bench/library`, flags, { encoding: 'utf8' }))) {
    yield [measure, value, unit, target && { most: target }];
  }
}

/** @param {[string, number, string, { most?: number, least?: number }?]} row */
function print([label, value, unit, target]) {
  const { most = Infinity, least = -Infinity } = target || {};
  const goal = target ? `${target.most ? `≤ ${+most.toFixed(2)}` : `≥ ${least}`}` : '';
  const verdict = value > most || value < least ? '  MISSED' : '';
  const figure = Number(value.toPrecision(unit === '%' ? 5 : 3));
  console.log(`${label.padEnd(82)}${`${figure}`.padStart(8)} ${unit.padEnd(12)}${goal}${verdict}`.trimEnd());
}

const groups = { library, ...MEASURES };
if (chosen.some((name) => !Object.hasOwn(groups, name))) {
  console.error(`The groups are ${Object.keys(groups).join(', ')}.`);
  process.exit(2);
}
console.log(hasSigns ? `${SIGNS} on ${AVATAR}` : `${SIGNS} is absent; using examples/ on the built-in character`);
const setting = { build, avatar: hasSigns ? ['--avatar', AVATAR] : [], signs: readSigns() };
for (const name of chosen.length > 0 ? chosen : Object.keys(groups)) {
  for await (const row of groups[name](setting)) print(row);
}
process.exit();
