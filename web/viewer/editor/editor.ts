import type { Character } from '../../src/index.js';
import { create, find } from '../dom.js';
import { highlight } from './highlight.js';
import { layOut } from './layout.js';
import { type Diagnostic, play } from './player.js';

// The width of a character in the style sheet's monospaced font, and the editor's padding on both sides.
const COLUMN_PIXELS = 7.25;
const PADDING_PIXELS = 40;

/** The message editor: a transparent text area over a coloured copy, and the daemon's diagnostics below. */
export class Editor {
  readonly #input = find<HTMLTextAreaElement>('#message');
  #diagnostics: Diagnostic[] = [];
  #cancel?: () => void;
  #isUsersOwn = false;

  constructor(private readonly currentCharacter: () => Character) {
    this.#input.addEventListener('input', () => {
      this.#isUsersOwn = this.#input.value.trim() !== '';
      this.#show([]);
    });
    this.#input.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#send(this.#input.value);
    });
    find('#send').addEventListener('click', () => this.#send(this.#input.value));
    find('#stop').addEventListener('click', () => {
      this.#cancel?.();
      void this.currentCharacter().stop();
    });
  }

  /** Replaces the text with valid messages. */
  load(text: string): void {
    this.#input.value = layOut(text, (this.#input.clientWidth - PADDING_PIXELS) / COLUMN_PIXELS);
    this.#isUsersOwn = false;
    this.#show([]);
    find('#editor .code').scrollTop = 0;
  }

  /** Plays valid messages, and shows them too unless that would lose what the user has typed. */
  demonstrate(text: string): void {
    if (!this.#isUsersOwn) this.load(text);
    this.#send(this.#isUsersOwn ? text : this.#input.value);
  }

  #send(text: string): void {
    const isShown = (): boolean => this.#input.value === text;
    this.#cancel?.();
    if (isShown()) this.#show([]);
    this.#cancel = play(this.currentCharacter(), text, (diagnostics) => {
      if (!isShown()) return;
      this.#show([...this.#diagnostics.filter(({ severity }) => severity !== 'accepted'), ...diagnostics]);
      this.#revealFirstMark();
    });
  }

  #show(diagnostics: Diagnostic[]): void {
    this.#diagnostics = diagnostics;
    // A last empty line has no height unless something follows it.
    find('#mirror').replaceChildren(...highlight(this.#input.value, diagnostics), '\n');
    find('#issues').replaceChildren(...diagnostics.map((diagnostic) => this.#describe(diagnostic)));
    this.#input.ariaInvalid = `${diagnostics.some(({ severity }) => severity === 'error')}`;
  }

  #describe({ severity, start, end, cause }: Diagnostic): HTMLElement {
    if (start === end) return create('li', { className: severity }, cause);
    const line = this.#input.value.slice(0, start).split('\n').length;
    const onclick = (): void => {
      this.#input.setSelectionRange(start, end);
      this.#input.focus();
    };
    const place = create('button', { type: 'button', onclick }, `Line ${line}`);
    return create('li', { className: severity }, place, ` ${cause}`);
  }

  /** Scrolls the editor alone: scrollIntoView would move the page as well. */
  #revealFirstMark(): void {
    const [code, mark] = [find('#editor .code'), document.querySelector<HTMLElement>('#mirror mark')];
    if (mark) code.scrollTop = mark.offsetTop - code.clientHeight / 3;
  }
}
