import { splitScript } from './split.js';

const INDENT = '  ';

function onOneLine(value: unknown): string {
  return JSON.stringify(value, null, 1).replaceAll(/\n */g, ' ').replaceAll('[ ', '[').replaceAll(' ]', ']');
}

/** Wraps an object's members onto lines, as a paragraph's words are wrapped. */
function layOutObject(value: object, indent: string, columns: number): string {
  const lines: string[] = [];
  for (const [key, member] of Object.entries(value)) {
    const text = `${JSON.stringify(key)}: ${layOutValue(member, indent + INDENT, columns)}`;
    const joined = `${lines.at(-1)}, ${text}`;
    const fits = lines.length > 0 && `${indent}{ ${joined} },`.length <= columns;
    if (fits) lines[lines.length - 1] = joined;
    else lines.push(text);
  }
  return `{ ${lines.join(`,\n${indent}${INDENT}`)} }`;
}

function layOutValue(value: unknown, indent: string, columns: number): string {
  if (typeof value !== 'object' || value === null) return onOneLine(value);
  if (!Array.isArray(value)) return layOutObject(value, indent, columns);
  if (value.every((item) => typeof item !== 'object')) return onOneLine(value);
  const items = value.map((item) => indent + INDENT + layOutValue(item, indent + INDENT, columns));
  return `[\n${items.join(',\n')}\n${indent}]`;
}

/** The same valid messages, with their lines broken for an editor of that width. */
export function layOut(text: string, columns: number): string {
  const messages = splitScript(text).messages.map(({ start, end }) => JSON.parse(text.slice(start, end)));
  return messages.map((message) => layOutValue(message, '', columns)).join('\n\n');
}
