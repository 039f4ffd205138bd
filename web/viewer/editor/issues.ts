import { setDiagnostics } from '@codemirror/lint';
import { EditorView } from '@codemirror/view';
import { create, find } from '../dom.js';
import type { Diagnostic } from './check.js';
import type { Outcome } from './player.js';

const MOST_ROWS = 100;

/** The diagnostics of the text that is shown, underlined and listed; and under them the latest outcome. */
export class Issues {
  /** By place and cause, since a check and the playing that follows it find the same. */
  readonly #diagnostics = new Map<string, Diagnostic>();
  #outcome?: Outcome;

  constructor(private readonly view: EditorView) {}

  /** Shows these in place of all that was shown. */
  replace(diagnostics: Diagnostic[]): void {
    this.#diagnostics.clear();
    this.#outcome = undefined;
    this.#mark(diagnostics);
  }

  /** Shows these too, and scrolls to the first error if it is new. */
  add(diagnostics: Diagnostic[]): void {
    const known = this.#diagnostics.size;
    if (diagnostics.length > 0) this.#mark(diagnostics);
    const error = [...this.#diagnostics.values()].slice(known).find(({ severity }) => severity === 'error');
    if (error) this.view.dispatch({ effects: EditorView.scrollIntoView(error.start, { y: 'center' }) });
  }

  announce(outcome: Outcome): void {
    this.#outcome = outcome;
    this.#list();
  }

  #mark(added: Diagnostic[]): void {
    for (const each of added) this.#diagnostics.set(`${each.start} ${each.cause}`, each);
    const marks = [...this.#diagnostics.values()].map(({ start, end, severity, cause }) =>
      ({ from: start, to: end, severity, message: cause }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
    this.view.contentDOM.ariaInvalid = `${marks.some(({ severity }) => severity === 'error')}`;
    this.#list();
  }

  /** Errors come first, since they are what keeps a script from playing. */
  #list(): void {
    const rank = ({ severity }: Diagnostic): number => Number(severity !== 'error');
    const sorted = [...this.#diagnostics.values()].sort((one, other) => rank(one) - rank(other));
    const rows = sorted.slice(0, MOST_ROWS).map((diagnostic) => this.#describe(diagnostic));
    if (this.#outcome) rows.push(create('li', { className: this.#outcome.severity }, this.#outcome.cause));
    find('#issues').replaceChildren(...rows);
  }

  #describe({ severity, start, end, cause }: Diagnostic): HTMLElement {
    // The text may have become shorter since it was checked.
    const within = (offset: number): number => Math.min(offset, this.view.state.doc.length);
    const onclick = (): void => {
      this.view.dispatch({ selection: { anchor: within(start), head: within(end) }, scrollIntoView: true });
      this.view.focus();
    };
    const label = `Line ${this.view.state.doc.lineAt(within(start)).number}`;
    const place = create('button', { type: 'button', onclick }, label);
    return create('li', { className: severity }, place, ` ${cause}`);
  }
}
