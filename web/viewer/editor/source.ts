// Finds places in the text of messages. It accepts invalid JSON, since only the daemon validates.
import type { Issue } from '../../src/index.js';

/** A part of a text: from `start`, up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

/** A string, a punctuation mark, or a run of anything else but spaces. */
export interface Token extends Span {
  text: string;
}

const TOKEN = /"(?:[^"\\\n]|\\.)*"?|[{}[\],:]|[^\s{}[\],:"]+/g;
const NESTING = new Map([['{', 1], ['[', 1], ['}', -1], [']', -1]]);
const XML_TOKEN =
  /<!--[^]*?(?:-->|$)|<[/?!]?[^\s<>/]*|[/?]?>|"[^"<]*"?|'[^'<>\s]*'|=|[^\s<>"=]+?(?=[\s<>"=]|[/?]>|$)/g;
const XML_PLACE = /^line (\d+), column (\d+)$/;
const LINE_AND_COLUMN = /^not JSON at line (\d+), column (\d+): /;

/** Whether a text is XML and not JSON. */
export function isXml(text: string): boolean {
  return /^\s*</.test(text);
}

/** Every token, in order. */
export function tokenize(text: string): Token[] {
  return [...text.matchAll(isXml(text) ? XML_TOKEN : TOKEN)].map(({ 0: found, index }) => ({
    text: found,
    start: index,
    end: index + found.length,
  }));
}

/** The index of the token after the value that begins at `first`. */
function afterValue(tokens: Token[], first: number): number {
  let next = first;
  let depth = 0;
  do depth += NESTING.get(tokens[next++].text) ?? 0;
  while (depth > 0 && next < tokens.length);
  return next;
}

/** Each document ends where its root does. Leftover text is sent too, for the daemon to refuse. */
function splitDocuments(tokens: Token[]): Span[] {
  const spans: Span[] = [];
  let first = 0;
  let depth = 0;
  let isClosing = false;
  tokens.forEach(({ text, end }, index) => {
    if (/^<[^!?]/.test(text)) isClosing = text[1] === '/';
    if (/^<[^!?/]/.test(text)) depth += 1;
    const closes = text === '/>' || (text === '>' && isClosing);
    if (closes) [depth, isClosing] = [depth - 1, false];
    const isLast = index === tokens.length - 1 && tokens.slice(first).some((t) => !t.text.startsWith('<!--'));
    if ((closes && depth <= 0) || isLast) {
      spans.push({ start: tokens[first].start, end });
      [first, depth] = [index + 1, 0];
    }
  });
  return spans;
}

/** Cuts a text into messages. Stray text stays with the message before it, which is then refused. */
export function splitMessages(text: string): Span[] {
  const tokens = tokenize(text);
  if (isXml(text)) return splitDocuments(tokens);
  const spans: Span[] = [];
  for (let first = 0; first < tokens.length; ) {
    const next = afterValue(tokens, first);
    const { end } = tokens[next - 1];
    const isStray = NESTING.get(tokens[first].text) !== 1 && spans.length > 0;
    if (isStray) spans[spans.length - 1].end = end;
    else spans.push({ start: tokens[first].start, end });
    first = next;
  }
  return spans;
}

interface Member {
  name: string;
  first: number;
  value: number;
}

/** The members of the object or array that begins at `open`, in valid JSON. */
function membersOf(tokens: Token[], open: number): Member[] {
  if (NESTING.get(tokens[open].text) !== 1) return [];
  const isObject = tokens[open].text === '{';
  const close = afterValue(tokens, open) - 1;
  const members: Member[] = [];
  for (let first = open + 1; first < close; ) {
    const value = isObject ? first + 2 : first;
    members.push({ name: isObject ? JSON.parse(tokens[first].text) : `${members.length}`, first, value });
    first = afterValue(tokens, value) + 1;
  }
  return members;
}

/** Where a JSON Pointer leads, key included; or as far as it goes, if it names something missing. */
function followPointer(tokens: Token[], pointer: string): Span {
  let place = { first: 0, value: 0 };
  for (const step of pointer.split('/').slice(1)) {
    const wanted = step.replaceAll('~1', '/').replaceAll('~0', '~');
    const members = membersOf(tokens, place.value);
    const member =
      members.find(({ name }) => name === wanted) ??
      members.find(({ name }) => name.trim().toLowerCase() === wanted.toLowerCase());
    if (!member) break;
    place = member;
  }
  return { start: tokens[place.first].start, end: tokens[afterValue(tokens, place.value) - 1].end };
}

/** The token at a place, or the last one if the text ends first. The daemon's columns are code points. */
function tokenAt(text: string, line: number, column: number): Span {
  const lines = text.split('\n');
  const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? '')].slice(0, column - 1).join('')];
  const offset = before.join('\n').length;
  const tokens = tokenize(text);
  return tokens.find(({ end }) => end > offset) ?? tokens[tokens.length - 1];
}

/** The part of a message's text that an issue is about, and the issue's cause without its place. */
export function locate(text: string, { path, message }: Issue): Span & { cause: string } {
  const place = LINE_AND_COLUMN.exec(message) ?? XML_PLACE.exec(path);
  const { start, end } = place
    ? tokenAt(text, Number(place[1]), Number(place[2]))
    : followPointer(tokenize(text), parse(text) === undefined ? '' : path);
  return { start, end, cause: message.replace(LINE_AND_COLUMN, 'not JSON: ') };
}

/** A message's value, or undefined if it is not JSON. */
export function parse(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
