// How CodeMirror is set up for scripts: colours, indentation, completion and keys.
import {
  type Completion, type CompletionSource, acceptCompletion, autocompletion, pickedCompletion,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import {
  HighlightStyle, StreamLanguage, type StringStream, bracketMatching, indentOnInput, syntaxHighlighting,
} from '@codemirror/language';
import { lintGutter, lintKeymap } from '@codemirror/lint';
import type { Extension } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Cast } from '../../src/index.js';
import { suggestAt } from './suggestions.js';

/** Where the colouring is. Each open bracket or element has the indentation of its line. */
interface Place {
  inside: 'text' | 'tag' | 'comment';
  open: { indent: number; isElement: boolean }[];
}

const STRING = /^"[^"\\]*(\\.[^"\\]*)*"?/;

function colourTag(stream: StringStream, place: Place): string {
  if (stream.match(/^("[^"<]*"?|'[^'<]*'?)/)) return 'string';
  if (stream.match(/^[\w:.-]+/)) return 'propertyName';
  if (stream.match('/>', false)) place.open.pop();
  if (stream.next() === '>') place.inside = 'text';
  return 'punctuation';
}

function colour(stream: StringStream, place: Place): string | null {
  const indent = stream.indentation();
  if (place.inside === 'comment' || stream.match('<!--')) {
    place.inside = stream.match(/^.*?-->/) ? 'text' : 'comment';
    if (place.inside === 'comment') stream.skipToEnd();
    return 'comment';
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^<[/?!]?[\w:.-]*/)) {
    if (stream.current().startsWith('</')) place.open.pop();
    else if (/^<\w/.test(stream.current())) place.open.push({ indent, isElement: true });
    place.inside = 'tag';
    return 'atom';
  }
  if (place.inside === 'tag') return colourTag(stream, place);
  if (place.open.at(-1)?.isElement && stream.match(/^[^<]+/)) return null;
  if (stream.match(STRING)) return stream.match(/^\s*:/, false) ? 'propertyName' : 'string';
  if (stream.match(/^[\w.+-]+/)) return 'atom';
  const mark = stream.next()!;
  if ('{['.includes(mark)) place.open.push({ indent, isElement: false });
  if ('}]'.includes(mark)) place.open.pop();
  return 'punctuation';
}

const language = StreamLanguage.define<Place>({
  startState: () => ({ inside: 'text', open: [] }),
  token: colour,
  indent({ open }, line, { unit }) {
    const inner = open.at(-1);
    return inner ? inner.indent + (/^([}\]]|<\/)/.test(line) ? 0 : unit) : 0;
  },
  languageData: { indentOnInput: /^\s*([}\]]|<\/)$/ },
});

const colours = HighlightStyle.define([
  { tag: tags.string, color: 'var(--merge)' },
  { tag: tags.atom, color: 'var(--append)' },
  { tag: [tags.punctuation, tags.comment], color: 'var(--quiet)' },
]);

const underline = (tone: string): Record<string, string> => ({
  background: `color-mix(in srgb, var(${tone}) 16%, transparent)`,
  textDecoration: `underline wavy var(${tone})`,
  textDecorationSkipInk: 'none',
  textUnderlineOffset: '3px',
});

// The page's style sheet does not reach into the editor's shadow root, but its variables do.
const theme = EditorView.theme({
  '&': { height: '100%', fontSize: '12px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.6', fontVariantLigatures: 'none' },
  '.cm-content': { padding: '8px 0', caretColor: 'var(--ink)' },
  '.cm-uncoloured span': { all: 'unset !important' },
  '.cm-gutters': { border: 'none', background: 'none', color: 'var(--quiet)' },
  '.cm-gutter-lint': { width: '1em' },
  '.cm-gutter-lint .cm-gutterElement': { padding: '0.35em 0.1em' },
  '.cm-lint-marker': { width: '0.8em', height: '0.8em' },
  '&.cm-focused .cm-matchingBracket': { background: 'var(--accent-wash)' },
  '.cm-lintRange-error': underline('--error'),
  '.cm-lintRange-warning': underline('--warning'),
  '.cm-tooltip, .cm-panels': { background: 'var(--card)', color: 'var(--ink)' },
  '.cm-tooltip': { maxWidth: '380px', border: '1px solid var(--line)', boxShadow: '0 2px 8px #0003' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)', minWidth: '150px' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent)', color: 'var(--on-accent)' },
  '.cm-tooltip.cm-completionInfo': { padding: '6px 10px' },
});

/**
 * When typing replaces a selection, Chromium copies its colour to a style attribute, which the page's
 * Content-Security-Policy forbids. So the text has no colours during an edit. That is never drawn.
 */
function uncolour(_event: Event, { scrollDOM }: EditorView): void {
  scrollDOM.classList.add('cm-uncoloured');
  requestAnimationFrame(() => scrollDOM.classList.remove('cm-uncoloured'));
}

function completeFromSchemas(ask: () => Promise<Cast | undefined>): CompletionSource {
  return async ({ state, pos, explicit }) => {
    const found = suggestAt(state.doc.toString(), pos);
    if (!found || (found.start === pos && !explicit)) return null;
    const { start, end, areKeys } = found;
    const colon = areKeys && !/^\s*:/.test(state.sliceDoc(end, state.doc.lineAt(end).to)) ? ': ' : '';
    const options = new Map<string, Completion>();
    for (const { value, description } of await found.list(ask)) {
      const [label, insert] = [`${value}`, JSON.stringify(value) + colon];
      const apply = (view: EditorView, completion: Completion, _from: number, to: number): void =>
        view.dispatch({
          changes: { from: start, to: to + end - pos, insert },
          selection: { anchor: start + insert.length },
          annotations: pickedCompletion.of(completion),
          userEvent: 'input.complete',
        });
      const [type, info] = [colon ? 'key' : 'value', description || undefined];
      const boost = Number(label === 'type');
      if (!options.has(label)) options.set(label, { label, info, type, boost, apply });
    }
    const isQuoted = start < pos && state.sliceDoc(start, start + 1) === '"';
    return { from: start + Number(isQuoted), options: [...options.values()] };
  };
}

/** `send` is for Ctrl+Enter. `ask` gives the daemon's gestures, voices and avatars, if it can. */
export function scriptExtensions(send: () => void, ask: () => Promise<Cast | undefined>): Extension {
  const run = (): boolean => {
    send();
    return true;
  };
  return [
    lineNumbers(),
    lintGutter(),
    history(),
    highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
    bracketMatching(),
    indentOnInput(),
    language,
    syntaxHighlighting(colours),
    autocompletion({
      override: [completeFromSchemas(ask)],
      icons: false,
      activateOnCompletion: ({ type }) => type === 'key',
    }),
    keymap.of([
      { key: 'Ctrl-Enter', run },
      { key: 'Meta-Enter', run },
      { key: 'Tab', run: acceptCompletion },
      ...defaultKeymap,
      ...historyKeymap,
      ...lintKeymap,
    ]),
    EditorView.domEventObservers({ beforeinput: uncolour }),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ id: 'message', 'aria-label': 'Message' }),
    theme,
  ];
}
