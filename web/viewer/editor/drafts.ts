// Keeps what the user has typed. Each draft has a key of its own in localStorage, so that tabs do not write
// over each other. The page's entry in the history, which outlasts a reload and needs no permission, says
// which draft is open, and holds any text that localStorage has refused.
import { parse } from './source.js';

/** A script that the user has typed in. */
export interface Draft {
  key: string;
  text: string;
  /** When it was last changed, in milliseconds since 1970. */
  edited: number;
  /** Its text in localStorage, when this page last read or wrote that. */
  saved?: string;
}

type Stored = Pick<Draft, 'text' | 'edited'> & { version: number };

interface TabRecord {
  version: number;
  open?: string;
  unsaved: Draft[];
}

const VERSION = 1;
const KEY_PREFIX = 'bmld.draft.';
// Browsers limit how often the history may be written.
const HISTORY_DELAY_MILLISECONDS = 400;

/** Keys sort by age. */
const newKey = (): string => `${KEY_PREFIX}${Date.now()}.${Math.random().toString(36).slice(2)}`;
/** A blank draft is not stored. */
const textToSave = ({ text }: Draft): string | undefined => (text.trim() ? text : undefined);
const isUnsaved = (draft: Draft): boolean => draft.saved !== textToSave(draft);

/** Undefined if the browser refuses, as when storage is full or forbidden. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The stored drafts by key. Those of another version are left alone. */
function readStorage(): Map<string, Stored> {
  const keys = attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX))) ?? [];
  const entries = keys.map((key) => [key, parse(localStorage[key]) as Stored] as const);
  return new Map(entries.filter(([, draft]) => draft?.version === VERSION && typeof draft.text === 'string'));
}

function write(draft: Draft): void {
  const { key, edited } = draft;
  const text = textToSave(draft);
  attempt(() => {
    if (text === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify({ version: VERSION, text, edited }));
    draft.saved = text;
  });
}

/** The drafts of all this browser's tabs, and which of them is open in this one. */
export class Drafts {
  #all: Draft[];
  #open?: Draft;
  #historyTimer?: ReturnType<typeof setTimeout>;

  /** `changed` is called when another tab has changed the drafts. The open one never changes that way. */
  constructor(changed: () => void) {
    const record: TabRecord | undefined = history.state?.editor;
    const { unsaved = [], open } = record?.version === VERSION ? record : {};
    this.#all = unsaved;
    this.#open = unsaved.find(({ key }) => key === open);
    this.#merge();
    const latest = [...this.#all].sort((first, second) => second.edited - first.edited)[0];
    this.open = this.#open ?? this.#all.find(({ key }) => key === open) ?? latest;

    const refresh = (): void => {
      this.#merge();
      changed();
    };
    addEventListener('storage', refresh);
    addEventListener('pageshow', refresh);
    addEventListener('beforeunload', (event) => {
      this.#writeHistory();
      if (this.hasUnsaved) event.preventDefault();
    });
  }

  /** Oldest first. */
  get all(): readonly Draft[] {
    return this.#all;
  }

  /** Whether some text would be lost with this tab. */
  get hasUnsaved(): boolean {
    return this.#all.some(isUnsaved);
  }

  get open(): Draft | undefined {
    return this.#open;
  }

  set open(draft: Draft | undefined) {
    this.#open = draft;
    this.#writeHistory();
  }

  /** A new, blank draft. */
  create(): Draft {
    const draft = { key: newKey(), text: '', edited: Date.now() };
    this.#all.push(draft);
    return draft;
  }

  /** Saves at once. */
  edit(draft: Draft, text: string): void {
    Object.assign(draft, { text, edited: Date.now() });
    this.#save();
  }

  remove(draft: Draft): void {
    write(Object.assign(draft, { text: '' }));
    this.#all = this.#all.filter((other) => other !== draft);
    this.#save();
  }

  #save(): void {
    this.#all.filter(isUnsaved).forEach(write);
    this.#historyTimer ??= setTimeout(() => this.#writeHistory(), HISTORY_DELAY_MILLISECONDS);
  }

  /** Takes in other tabs' changes. If they touch a text that is open or unsaved here, both are kept. */
  #merge(): void {
    const stored = readStorage();
    for (const draft of this.#all) {
      if (stored.get(draft.key)?.text === draft.saved) continue;
      if (draft === this.#open || isUnsaved(draft)) Object.assign(draft, { key: newKey(), saved: undefined });
      else this.#all = this.#all.filter((other) => other !== draft);
    }
    for (const [key, { text, edited }] of stored) {
      if (!this.#all.some((draft) => draft.key === key)) this.#all.push({ key, text, edited, saved: text });
    }
    this.#all.sort((first, second) => first.key.localeCompare(second.key));
    this.#save();
  }

  #writeHistory(): void {
    clearTimeout(this.#historyTimer);
    this.#historyTimer = undefined;
    const unsaved = this.#all.filter(isUnsaved);
    const editor: TabRecord = { version: VERSION, open: this.#open?.key, unsaved };
    if (JSON.stringify(editor) === JSON.stringify(history.state?.editor)) return;
    attempt(() => history.replaceState({ ...history.state, editor }, ''));
  }
}
