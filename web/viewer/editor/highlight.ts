import { create } from '../dom.js';
import type { Diagnostic } from './player.js';
import { type Token, tokenize } from './source.js';

// A longer text is shown plain, so that typing in it stays quick.
const MOST_COLOURED_CHARACTERS = 30_000;

function kindOf({ text }: Token, next?: Token): string {
  if (text.startsWith('"')) return next?.text === ':' ? 'key' : 'string';
  if (next?.text === '=') return 'key';
  return /^(<\/?)?[\w-]/.test(text) ? 'literal' : 'punctuation';
}

function colour(text: string): (Node | string)[] {
  const tokens = tokenize(text);
  const parts = tokens.flatMap((token, index) => [
    text.slice(tokens[index - 1]?.end ?? 0, token.start),
    create('span', { className: kindOf(token, tokens[index + 1]) }, token.text),
  ]);
  return [...parts, text.slice(tokens.at(-1)?.end ?? 0)];
}

/** The text in colour, with a <mark> round each place that has a diagnostic. The narrowest one wins. */
export function highlight(text: string, diagnostics: Diagnostic[]): (Node | string)[] {
  const cuts = [...new Set([0, text.length, ...diagnostics.flatMap(({ start, end }) => [start, end])])];
  cuts.sort((first, second) => first - second);
  const narrowest = [...diagnostics].sort((one, other) => one.end - one.start - (other.end - other.start));
  return cuts.slice(1).flatMap((end, index) => {
    const part = text.slice(cuts[index], end);
    const content = text.length > MOST_COLOURED_CHARACTERS ? [part] : colour(part);
    const diagnostic = narrowest.find((candidate) => candidate.start <= cuts[index] && end <= candidate.end);
    return diagnostic ? [create('mark', { className: diagnostic.severity }, ...content)] : content;
  });
}
