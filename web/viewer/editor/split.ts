// Cuts a script into its messages. A parser notices a missing bracket long after its place, so where the
// grammar fails, small repairs are tried, and the one that lets the parser go furthest names the fault.
import {
  CLOSERS, type Fault, type Span, type Token, afterValue, isString, isXml, nestingOf, tokenize,
} from './source.js';

/** A script's messages, up to the first one that has a fault. */
export interface Split {
  messages: Span[];
  fault?: Fault;
}

/** A change to the tokens: at `index`, `inserted` is put in, or if that is empty one token is taken out. */
interface Repair {
  index: number;
  inserted: string;
}

// As loose as the daemon's numbers. It refuses those that are wrong.
const LITERAL = /^(true|false|null|[-\d][\d.eE+-]*)$/;
const INSERTIONS = ['}', ']', ',', ':', '{', '},', '],', ']}'];
const TOKENS_BACK = [0, 1, 2];
// A wrong repair often gets past a token or two by chance.
const LEAST_PROGRESS_TOKENS = 4;
const MOST_OUTDENTS_TRIED = 20;
const MOST_QUOTED_CHARACTERS = 40;

/** The index of the first token that breaks the grammar; their count if they end early; or Infinity. */
function firstMisfit(tokens: string[]): number {
  const closers: string[] = [];
  let wanted: 'value' | 'key' | ':' | ',' = 'value';
  for (const [index, token] of tokens.entries()) {
    const closer = closers.at(-1);
    if (token === closer && (wanted === ',' || CLOSERS.has(tokens[index - 1]))) {
      closers.pop();
      wanted = closers.length > 0 ? ',' : 'value';
    } else if (wanted === 'value' && CLOSERS.has(token)) {
      closers.push(CLOSERS.get(token)!);
      wanted = token === '{' ? 'key' : 'value';
    } else if (wanted === 'value' && (closer ? isString(token) || LITERAL.test(token) : isXml(token))) {
      wanted = closer ? ',' : 'value';
    } else if (wanted === 'key' && isString(token)) {
      wanted = ':';
    } else if (/^[,:]$/.test(token) && token === wanted) {
      wanted = token === ',' && closer === '}' ? 'key' : 'value';
    } else {
      return index;
    }
  }
  return closers.length > 0 ? tokens.length : Infinity;
}

/** Closes a bracket before each line that is indented as if it had been closed. */
function repairsByIndent(text: string, tokens: Token[]): Repair[] {
  const repairs: Repair[] = [];
  const open: { closer: string; indent: number }[] = [];
  let indent = 0;
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    const gap = text.slice(previous?.end ?? 0, token.start);
    if (gap.includes('\n')) {
      indent = gap.length - gap.lastIndexOf('\n') - 1;
      const inner = open.at(-1);
      if (inner && indent < inner.indent + Number(nestingOf(token.text) >= 0)) {
        repairs.push({ index: index - Number(previous.text === ','), inserted: inner.closer });
      }
    }
    if (nestingOf(token.text) > 0) open.push({ closer: CLOSERS.get(token.text)!, indent });
    if (nestingOf(token.text) < 0) open.pop();
  }
  return repairs.slice(0, MOST_OUTDENTS_TRIED);
}

const inWords = (token: string): string => (token === ',' ? 'comma' : token.slice(0, MOST_QUOTED_CHARACTERS));

function describe(tokens: Token[], { index, inserted }: Repair): Fault {
  const [previous, next] = [tokens[index - 1], tokens[index]];
  if (!inserted) return { ...next, cause: `this ${inWords(next.text)} does not belong here` };
  const [side, token] = inserted === '{' || next?.text === ',' ? ['before', next] : ['after', previous];
  return { ...token, cause: `a ${inWords(inserted)} is missing ${side} the ${inWords(token.text)}` };
}

/** Of equally good repairs, the indentation's comes first, and then the one nearest to the misfit. */
function findPunctuation(text: string, tokens: Token[], misfit: number): Fault | undefined {
  const near = TOKENS_BACK.map((back) => misfit - back).filter((index) => index >= 0);
  const repairs = [
    ...repairsByIndent(text, tokens.slice(0, misfit)),
    ...near.flatMap((index) => INSERTIONS.map((inserted) => ({ index, inserted }))),
    ...near.filter((index) => /^[,}\]]$/.test(tokens[index]?.text)).map((index) => ({ index, inserted: '' })),
  ];
  const texts = tokens.map((token) => token.text);
  const reaches = repairs.map(({ index, inserted }) => {
    const repaired = [...texts.slice(0, index), ...inserted, ...texts.slice(inserted ? index : index + 1)];
    return firstMisfit(repaired) - (repaired.length - texts.length);
  });
  const furthest = Math.max(...reaches);
  if (furthest < misfit + LEAST_PROGRESS_TOKENS) return undefined;
  return describe(tokens, repairs[reaches.indexOf(furthest)]);
}

/** After a missing quote, a line's strings are inside out, and its last one is left open. */
function findQuote(text: string, tokens: Token[], misfit: number): Fault | undefined {
  const [previous, token] = [tokens[misfit - 1], tokens[misfit]];
  const open = tokens.slice(misfit).find((each) => each.text.startsWith('"') && !isString(each.text));
  if (!open || text.slice(token.start, open.start).includes('\n')) return undefined;
  const touches = previous?.end === token.start && !/^[{}[\],:]$/.test(previous.text);
  const culprit = touches ? previous : token;
  const side = culprit.text.startsWith('"') ? 'closing' : 'opening';
  return { ...culprit, cause: `the ${side} quote of ${inWords(culprit.text)} is missing` };
}

/**
 * Finds the messages, JSON or XML, as `bmld render` does. If the grammar fails for no cause that is known
 * here, all the rest is one last message, for the daemon to explain.
 */
export function splitScript(text: string): Split {
  const tokens = tokenize(text);
  const misfit = firstMisfit(tokens.map((token) => token.text));
  const messages: Span[] = [];
  for (let first = 0; first < tokens.length; ) {
    const next = afterValue(tokens, first);
    if (next > misfit || (next === misfit && misfit === tokens.length)) {
      const rest = tokens.slice(first);
      const fault = findQuote(text, rest, misfit - first) ?? findPunctuation(text, rest, misfit - first);
      if (fault) return { messages, fault };
      return { messages: [...messages, { start: rest[0].start, end: text.length }] };
    }
    messages.push({ start: tokens[first].start, end: tokens[next - 1].end });
    first = next;
  }
  return { messages };
}
