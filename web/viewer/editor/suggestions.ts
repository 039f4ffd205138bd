// What the schemas allow at a place in a script that is still being typed.
import avatar from '../../../schemas/avatar.json';
import behaviours from '../../../schemas/behaviours.json';
import chunk from '../../../schemas/chunk.json';
import hear from '../../../schemas/hear.json';
import list from '../../../schemas/list.json';
import pause from '../../../schemas/pause.json';
import query from '../../../schemas/query.json';
import resume from '../../../schemas/resume.json';
import stop from '../../../schemas/stop.json';
import target from '../../../schemas/target.json';
import voice from '../../../schemas/voice.json';
import type { Cast } from '../../src/index.js';
import { CLOSERS, type Span, type Token, isString, nameOf, nestingOf, tokenize } from './source.js';

interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  type?: string | string[];
  required?: string[];
  properties?: Record<string, Schema | undefined>;
  items?: Schema;
  enum?: unknown[];
  description?: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
}

/** A key or a value, with what the schema says of it. */
export interface Suggestion {
  value: unknown;
  description: string;
}

/** The suggestions for a span of the text, which is what has been typed of a key or a value. */
export interface Suggestions extends Span {
  areKeys: boolean;
  /** `ask` is called only for names that the daemon alone knows. */
  list(ask: () => Promise<Cast | undefined>): Promise<Suggestion[]>;
}

const { definitions } = behaviours;
const MESSAGE: Schema = {
  anyOf: [behaviours, stop, pause, resume, target, voice, avatar, chunk, hear, query, list],
};
const voicesOf = ({ voices }: Cast): string[] => voices.map(({ name }) => name);
const DAEMONS_NAMES = new Map<Schema, (cast: Cast) => string[]>([
  [definitions.namedGesture.properties.lexeme, ({ gestures }) => gestures],
  [definitions.speech.properties.voice, voicesOf],
  [voice.properties.voice, voicesOf],
  [avatar.properties.name, ({ avatars }) => avatars],
]);
// A wider range is only a limit of the daemon's, and tells the writer nothing.
const LARGEST_RANGE_SHOWN = 1000;

/** A schema and all those that it offers as choices. Each has what those above it require. */
function choicesOf(schema: Schema, above: string[] = []): { schema: Schema; required: string[] }[] {
  const required = [...above, ...(schema.required ?? [])];
  const named = (definitions as Record<string, Schema>)[schema.$ref?.split('/').at(-1) ?? ''];
  const inner = named ? [named] : (schema.anyOf ?? []);
  return [{ schema, required }, ...inner.flatMap((choice) => choicesOf(choice, required))];
}

/** The keys that an object of a `type` may have. If it needs a type and has none, only that key. */
function propertiesOf(schemas: Schema[], type?: string): [string, Schema][] {
  return choicesOf({ anyOf: schemas }).flatMap(({ schema: { properties = {} }, required }) => {
    const types = properties.type?.enum?.map((name) => nameOf(`${name}`));
    const fits = type === undefined ? !required.includes('type') : (types?.includes(type) ?? true);
    return Object.entries(properties as Record<string, Schema>).filter(([key]) => fits || key === 'type');
  });
}

const nameAt = (tokens: Token[], index: number): string => nameOf(tokens[index]?.text ?? '');

/** The keys of the object that begins at `open`, each with its value's first token. */
function keysOf(tokens: Token[], open: number): Map<string, string> {
  const keys = new Map<string, string>();
  for (let index = open + 1, depth = 1; index < tokens.length && depth > 0; index++) {
    const { text } = tokens[index];
    if (depth === 1 && text === ':') keys.set(nameAt(tokens, index - 1), nameAt(tokens, index + 1));
    depth += nestingOf(text);
  }
  return keys;
}

/** The schemas of a value that begins at `index`, inside the brackets that begin at `opens`. */
function schemasAt(tokens: Token[], opens: number[], index: number): Schema[] {
  const open = opens.at(-1);
  if (open === undefined) return [MESSAGE];
  const outer = schemasAt(tokens, opens.slice(0, -1), open);
  if (tokens[open].text === '[') {
    return choicesOf({ anyOf: outer }).flatMap(({ schema }) => schema.items ?? []);
  }
  const key = nameAt(tokens, index - 2);
  const properties = propertiesOf(outer, keysOf(tokens, open).get('type'));
  return [...new Set(properties.filter(([name]) => nameOf(name) === key).map(([, schema]) => schema))];
}

/** The brackets that are open after these tokens. One that can only begin a message forgets any before it. */
function openBrackets(tokens: Token[]): number[] {
  let opens: number[] = [];
  for (const [index, { text }] of tokens.entries()) {
    if (CLOSERS.has(text)) opens = /^[[,:]$/.test(tokens[index - 1]?.text) ? [...opens, index] : [index];
    else if (nestingOf(text) < 0) opens.pop();
  }
  return opens;
}

function describe({ description = '', minimum, maximum = Infinity, default: usual }: Schema): string {
  const range = maximum <= LARGEST_RANGE_SHOWN ? ` From ${minimum} to ${maximum}.` : '';
  // A default outside the range stands for "not given".
  const isUsable = usual !== undefined && !(Number(usual) < Number(minimum));
  return `${description}${range}${isUsable ? ` By default ${usual}.` : ''}`.trim();
}

async function valuesOf(schema: Schema, ask: () => Promise<Cast | undefined>): Promise<Suggestion[]> {
  const namesIn = DAEMONS_NAMES.get(schema);
  const cast = namesIn && (await ask());
  const listed = choicesOf(schema).flatMap(
    ({ schema: choice }) => choice.enum ?? (choice.type === 'boolean' ? [true, false] : []),
  );
  return (cast ? namesIn(cast) : listed).map((value) => ({ value, description: describe(schema) }));
}

/** What may stand at `cursor`, or undefined if that is no place for a key or a value. */
export function suggestAt(text: string, cursor: number): Suggestions | undefined {
  const before = tokenize(text.slice(0, cursor));
  const last = before.at(-1);
  const isBegun = last?.end === cursor && /^["\w]/.test(last.text) && !isString(last.text);
  const start = isBegun ? before.pop()!.start : cursor;
  const tail = isBegun && text[start] === '"' ? /^(?:[\w:-]*"(?!\w)|\w*)/ : /^\w*/;
  const end = cursor + tail.exec(text.slice(cursor))![0].length;

  const opens = openBrackets(before);
  const [open, previous] = [opens.at(-1), before.at(-1)?.text ?? ''];
  if (open === undefined || !/^[{[,:]$/.test(previous)) return undefined;
  const tokens = [...before, { text: '""', start, end }, ...tokenize(text.slice(end))];
  if (before[open].text === '[' || previous === ':') {
    const schemas = schemasAt(tokens, opens, before.length);
    const values: Suggestions['list'] = async (ask) =>
      (await Promise.all(schemas.map((schema) => valuesOf(schema, ask)))).flat();
    return { start, end, areKeys: false, list: values };
  }
  const given = keysOf(tokens, open);
  const keys = propertiesOf(schemasAt(tokens, opens.slice(0, -1), open), given.get('type'))
    .filter(([key]) => !given.has(nameOf(key)))
    .map(([value, schema]) => ({ value, description: describe(schema) }));
  return { start, end, areKeys: true, list: async () => keys };
}
