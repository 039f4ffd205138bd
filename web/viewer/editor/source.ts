// Finds tokens and places in the text of a script. It accepts any text, valid or not.
import type { Issue } from '../../src/index.js';

/** A part of a text: from `start`, up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

/** A string, a punctuation mark, a whole XML document, or a run of anything else but spaces. */
export interface Token extends Span {
  text: string;
}

/** A part of a text, and what is wrong with it. */
export interface Fault extends Span {
  cause: string;
}

/** The closing bracket for each opening one. */
export const CLOSERS = new Map([['{', '}'], ['[', ']']]);

const STRING_START = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*`;
const WHOLE_STRING = new RegExp(`^${STRING_START}"$`);
const TOKEN = new RegExp(String.raw`${STRING_START}"?|[{}[\],:<]|[^ \t\r\n\uFEFF{}[\],:<"]+`, 'g');
const XML_ASIDE = String.raw`<!--[^]*?(?:-->|$)|<\?[^]*?(?:\?>|$)`;
const XML_DATA = String.raw`<!\[CDATA\[[^]*?(?:\]\]>|$)`;
const XML_MARKUP = new RegExp(`${XML_ASIDE}|${XML_DATA}|<(?:[^<>"']|"[^"<]*"|'[^'<]*')*>`, 'g');
const XML_EPILOGUE = new RegExp(String.raw`(?:\s*(?!<\?xml\s)(?:${XML_ASIDE}))*`, 'y');
const XML_WORD = /<[^\s<>]*|[^\s<>]+|>/g;
const XML_PLACE = /^line (\d+), column (\d+)$/;
const JSON_PLACE = /^not JSON at line (\d+), column (\d+): /;

/** Whether a token or a message is XML. */
export const isXml = (text: string): boolean => text.startsWith('<');

/** Whether a token is a string with both its quotes. */
export const isString = (text: string): boolean => WHOLE_STRING.test(text);

/** A key or a name as the daemon compares it: without its quotes, its spaces or its letter case. */
export const nameOf = (text: string): string => text.replace(/^"|"$/g, '').trim().toLowerCase();

/** How a token changes the depth of brackets. */
export const nestingOf = (text: string): number => Number(CLOSERS.has(text)) - Number(/^[}\]]$/.test(text));

/** A document ends with its root and any comments after that. One that is never closed takes the rest. */
function endOfDocument(text: string, start: number): number {
  let depth = 0;
  XML_MARKUP.lastIndex = start;
  for (let markup; (markup = XML_MARKUP.exec(text)?.[0]); ) {
    if (/^<[!?]/.test(markup)) continue;
    if (!markup.endsWith('/>')) depth += markup.startsWith('</') ? -1 : 1;
    if (depth > 0) continue;
    XML_EPILOGUE.lastIndex = XML_MARKUP.lastIndex;
    XML_EPILOGUE.test(text);
    return XML_EPILOGUE.lastIndex;
  }
  return text.length;
}

/** Every token, in order. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match; (match = TOKEN.exec(text)); ) {
    if (isXml(match[0])) TOKEN.lastIndex = endOfDocument(text, match.index);
    tokens.push({ text: text.slice(match.index, TOKEN.lastIndex), start: match.index, end: TOKEN.lastIndex });
  }
  return tokens;
}

/** The index of the token after the value that begins at `first`. */
export function afterValue(tokens: Token[], first: number): number {
  let next = first;
  let depth = 0;
  do depth += nestingOf(tokens[next++].text);
  while (depth > 0 && next < tokens.length);
  return next;
}

interface Member {
  name: string;
  first: number;
  value: number;
}

/** The members of the object or array that begins at `open`, in valid JSON. */
function membersOf(tokens: Token[], open: number): Member[] {
  if (!CLOSERS.has(tokens[open].text)) return [];
  const isObject = tokens[open].text === '{';
  const close = afterValue(tokens, open) - 1;
  const members: Member[] = [];
  for (let first = open + 1; first < close; ) {
    const value = isObject ? first + 2 : first;
    members.push({ name: isObject ? `${parse(tokens[first].text)}` : `${members.length}`, first, value });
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
      members.find(({ name }) => nameOf(name) === nameOf(wanted));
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
  const spans = isXml(text)
    ? [...text.matchAll(XML_WORD)].map(({ 0: word, index }) => ({ start: index, end: index + word.length }))
    : tokenize(text);
  const { start, end } = spans.find((span) => span.end > offset) ?? spans.at(-1)!;
  return { start, end };
}

/** The part of a message's text that one of the daemon's issues is about. */
export function locate(text: string, { path, message }: Issue): Fault {
  const place = JSON_PLACE.exec(message) ?? (isXml(text) ? XML_PLACE.exec(path) : null);
  if (place) {
    return { ...tokenAt(text, Number(place[1]), Number(place[2])), cause: message.replace(JSON_PLACE, '') };
  }
  const pointer = XML_PLACE.test(path) ? '/text' : path;
  return { ...followPointer(tokenize(text), parse(text) === undefined ? '' : pointer), cause: message };
}

/** A text's value, or undefined if it is not JSON. */
export function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
