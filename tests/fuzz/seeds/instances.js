// Random documents that follow one of our JSON Schemas, and so between them use its every key.
import { seeded } from '../../e2e/models.js';

const TEXTS = ['U', 'DL', 'UR', 'OI', 'LO', '2_TIP', '1_PAD_PALMAR', 'ELBOW', '23', '135', '090', 'hElo wYld.', 'SNEEZING', 'bml:start+1'];
const OPTIONAL_KEYS = 20;
const DEEPEST_OPTIONAL_KEY = 5;
const USUAL_LARGEST_NUMBER = 3;

export function instanceOf(root, part, seed) {
  const random = seeded(seed * 104729);
  const pick = (list) => list[Math.floor(random() * list.length)];

  function number({ minimum = -1, maximum = 1 }) {
    if (random() < 0.1) return pick([minimum, maximum]);
    const low = Math.max(minimum, -USUAL_LARGEST_NUMBER);
    return low + Math.round(100 * random() * (Math.min(maximum, USUAL_LARGEST_NUMBER) - low)) / 100;
  }

  function object({ properties = {}, required = [], anyOf = [{}] }, depth) {
    const known = Object.keys(properties);
    const optional = known.filter(() => depth < DEEPEST_OPTIONAL_KEY && random() < Math.min(0.3, OPTIONAL_KEYS / known.length));
    const keys = ['type', ...required, ...(pick(anyOf).required ?? []), ...optional].filter((key) => key in properties);
    return Object.fromEntries(keys.map((key) => [key, make(properties[key], depth + 1)]));
  }

  function make(schema, depth) {
    if (schema.$ref) return make(root.definitions[schema.$ref.split('/').pop()], depth);
    if (schema.enum) return pick(schema.enum);
    if (schema.anyOf && !schema.properties) return make(pick(schema.anyOf), depth);
    const makers = {
      object: () => object(schema, depth),
      array: () => Array.from({ length: schema.minItems ?? 3 }, () => make(pick([schema.items].flat()), depth + 1)),
      string: () => pick(TEXTS.filter((text) => new RegExp(schema.pattern ?? '').test(text))),
      number: () => number(schema),
      integer: () => Math.round(number(schema)),
      boolean: () => random() < 0.5,
    };
    return makers[schema.type]?.() ?? null;
  }

  return make(part, 0);
}
