import { EditorState, type Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import type { Character } from '../../src/index.js';
import { create, find } from '../dom.js';
import { check } from './check.js';
import { type Draft, Drafts } from './drafts.js';
import { scriptExtensions } from './extensions.js';
import { Issues } from './issues.js';
import { layOut } from './layout.js';
import { Player, type Report } from './player.js';

// The width of a character in the editor's font, and of its line numbers, padding and scroll bar.
const COLUMN_PIXELS = 7.25;
const MARGIN_PIXELS = 64;
const CHECK_DELAY_MILLISECONDS = 600;
// A longer script is checked only when it is sent.
const MOST_CHECKED_CHARACTERS = 100_000;

/** A script is known by its first id. */
const titleOf = (text: string): string => /\bid"?\s*[:=]\s*"([^"\n]{1,40})/.exec(text)?.[1] ?? 'Script';

function showWaiting(count: number): void {
  find('#waiting').textContent = count > 0 ? `${count} more to send` : '';
}

/**
 * The script editor. It has a tab for the last example, and one for each of the user's drafts. Typing in the
 * example makes a new draft of it, and nothing but typing changes a draft.
 */
export class Editor {
  // In a shadow root CodeMirror needs no <style> element, which the Content-Security-Policy forbids.
  readonly #view = new EditorView({ parent: find('#editor .code').attachShadow({ mode: 'open' }) });
  readonly #issues = new Issues(this.#view);
  readonly #drafts = new Drafts(() => this.#showTabs());
  readonly #player = new Player(showWaiting);
  readonly #example = { name: '', text: '' };
  /** Each draft's undo history and cursor, while another tab is open. */
  readonly #states = new WeakMap<Draft, EditorState>();
  readonly #extensions: Extension;
  /** Stops the check of the text as it was. */
  #checking = new AbortController();

  constructor(private readonly currentCharacter: () => Character) {
    this.#extensions = [
      scriptExtensions(() => this.#send(), () => currentCharacter().list().catch(() => undefined)),
      EditorView.updateListener.of(({ docChanged }) => docChanged && this.#keepEdit()),
    ];
    find('#send').addEventListener('click', () => this.#send());
    find('#stop').addEventListener('click', () => {
      this.#player.stop();
      const report = this.#reportOn();
      currentCharacter().stop().catch(({ message }) => report([], { severity: 'error', cause: message }));
    });
    find('#new-script').addEventListener('click', () => {
      this.#open(this.#drafts.create());
      this.#view.focus();
    });
    this.#open(this.#drafts.open);
  }

  /** Puts valid JSON messages in the example's tab, and opens that unless a draft with text is open. */
  showExample(name: string, text: string): void {
    const columns = (this.#view.dom.clientWidth - MARGIN_PIXELS) / COLUMN_PIXELS;
    Object.assign(this.#example, { name, text: layOut(text, columns) });
    if (this.#drafts.open?.text.trim()) this.#showTabs();
    else this.#open(undefined);
  }

  /** Shows an example and plays it, in place of what is left of the last. */
  playExample(name: string, text: string): void {
    this.showExample(name, text);
    this.#play(this.#example.text, this.#example);
  }

  /** Shows a message as the example, and plays it beside any script. */
  demonstrate(text: string): void {
    this.showExample(titleOf(text), text);
    this.#play(this.#example.text);
  }

  get #text(): string {
    return this.#view.state.doc.toString();
  }

  #send(): void {
    this.#play(this.#text, this.#drafts.open ?? this.#example);
  }

  #play(text: string, owner?: object): void {
    if (text === this.#text) {
      this.#checking.abort();
      this.#issues.replace([]);
    }
    void this.#player.play(this.currentCharacter(), text, this.#reportOn(text), owner);
  }

  /** Diagnostics are marked while their text is shown. Of any other text, only an error's cause is told. */
  #reportOn(text?: string): Report {
    return (diagnostics, outcome) => {
      const isShown = text === this.#text;
      if (isShown) this.#issues.add(diagnostics);
      const unseen = !isShown && diagnostics.find(({ severity }) => severity === 'error');
      if (unseen) this.#issues.announce({ severity: 'error', cause: unseen.cause });
      else if (outcome) this.#issues.announce(outcome);
    };
  }

  #keepEdit(): void {
    const draft = (this.#drafts.open ??= this.#drafts.create());
    this.#drafts.edit(draft, this.#text);
    this.#showTabs();
    this.#checkSoon();
  }

  #checkSoon(): void {
    this.#checking.abort();
    const { signal } = (this.#checking = new AbortController());
    if (this.#view.state.doc.length > MOST_CHECKED_CHARACTERS) return this.#issues.replace([]);
    setTimeout(async () => {
      const character = this.currentCharacter();
      // The daemon would refuse a watcher's check, and each refusal puts up a notice.
      if (signal.aborted || character.settings?.maySend === false) return;
      const { diagnostics } = await check(character, this.#text);
      if (!signal.aborted) this.#issues.replace(diagnostics);
    }, CHECK_DELAY_MILLISECONDS);
  }

  /** Opens a draft, or else the example. */
  #open(draft: Draft | undefined): void {
    const left = this.#drafts.open;
    if (left && left !== draft) this.#states.set(left, this.#view.state);
    this.#drafts.open = draft;
    const doc = (draft ?? this.#example).text;
    const kept = draft && this.#states.get(draft);
    this.#view.setState(kept ?? EditorState.create({ doc, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTop = 0;
    this.#issues.replace([]);
    this.#checking.abort();
    if (draft) this.#checkSoon();
    this.#showTabs();
  }

  #remove(draft: Draft): void {
    if (draft.text.trim() && !confirm(`Delete “${titleOf(draft.text)}” for good?`)) return;
    this.#drafts.remove(draft);
    this.#open(this.#drafts.all.at(-1));
  }

  #tabOf(draft?: Draft): HTMLElement {
    const label = draft ? titleOf(draft.text) : `Example: ${this.#example.name}`;
    const isOpen = draft === this.#drafts.open;
    const onclick = (): void => {
      if (!isOpen) this.#open(draft);
      find('#scripts [aria-current] button').focus();
    };
    const tab = create('li', { ariaCurrent: isOpen ? 'true' : null });
    tab.append(create('button', { type: 'button', onclick }, label));
    if (!draft || !isOpen) return tab;
    const naming = { ariaLabel: 'Delete this script', title: 'Delete this script' };
    tab.append(create('button', { type: 'button', ...naming, onclick: () => this.#remove(draft) }, '×'));
    return tab;
  }

  #showTabs(): void {
    const tabs = find('#scripts');
    tabs.replaceChildren(this.#tabOf(), ...this.#drafts.all.map((draft) => this.#tabOf(draft)));
    const { offsetLeft, offsetWidth } = find('#scripts [aria-current]');
    tabs.scrollLeft = offsetLeft + (offsetWidth - tabs.clientWidth) / 2;
    find('#unsaved').hidden = !this.#drafts.hasUnsaved;
  }
}
