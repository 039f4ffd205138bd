import type { BmldError, Character, Issue } from '../../src/index.js';
import { type Diagnostic, type Message, check, diagnose } from './check.js';
import { parse } from './source.js';

/** What has become of a script, in a line that has no place in its text. */
export interface Outcome {
  severity: 'accepted' | 'note' | 'error';
  cause: string;
}

/** Gets what is learnt about a script, each time there is more. */
export type Report = (diagnostics: Diagnostic[], outcome?: Outcome) => void;

interface Run {
  owner?: object;
  /** The messages that are still to go, soonest first. */
  waiting: Message[];
  timer?: ReturnType<typeof setTimeout>;
  stopListening?: () => void;
}

// These would change the frames that the viewer draws.
const SUBSCRIPTIONS = ['subscribe', 'unsubscribe', 'ack'];
const QUESTIONS = ['list', 'query', 'ping', 'check'];
// With a longer delay, setTimeout fires at once.
const LONGEST_WAIT_MILLISECONDS = 2 ** 31 - 1;

/** The daemon warns that it ignores "at", but here it has been honoured. */
function warningsOn(message: Message, issues: Issue[]): Diagnostic[] {
  return diagnose(message, 'warning', issues.filter(({ path }) => path !== '/at'));
}

async function sendBlock(character: Character, message: Message, report: Report): Promise<void> {
  const block = character.perform(message.text);
  block.on('warning', (issue) => report(warningsOn(message, [issue])));
  block.ended.then(({ error }) => error && report(diagnose(message, 'error', error.issues)), () => {});
  const { id, start, end, warnings } = await block.accepted;
  const cause = `Accepted ${id}${end === null ? '' : `, ${(end - start).toFixed(1)} s`}`;
  report(warningsOn(message, warnings), { severity: 'accepted', cause });
}

async function sendOther(character: Character, message: Message, report: Report): Promise<void> {
  const { type, text } = message;
  if (SUBSCRIPTIONS.includes(type)) {
    const cause = `the viewer has a subscription of its own, so this "${type}" is not sent`;
    return report(warningsOn(message, [{ path: '/type', message: cause }]));
  }
  const { reply, warnings } = await character.request(parse(text) as object);
  const cause = QUESTIONS.includes(type) ? JSON.stringify({ ...reply, tag: undefined }) : `Sent ${type}`;
  report(warningsOn(message, warnings), { severity: 'accepted', cause });
}

function send(character: Character, message: Message, report: Report): void {
  const sending = (message.type === 'behaviours' ? sendBlock : sendOther)(character, message, report);
  sending.catch(({ issues = [], message: cause }: BmldError) =>
    issues.length > 0 ? report(diagnose(message, 'error', issues)) : report([], { severity: 'error', cause }),
  );
}

/** Plays scripts, any number at once, as `bmld render` would: each message at its "at". */
export class Player {
  readonly #runs = new Set<Run>();

  /** `counted` is told how many messages are waiting for their time. */
  constructor(private readonly counted: (waiting: number) => void) {}

  /**
   * Plays the whole script, or none of it if the daemon finds an error. As it starts, it takes the place of
   * any earlier script of the same `owner`.
   */
  async play(character: Character, script: string, report: Report, owner?: object): Promise<void> {
    const run: Run = { waiting: [] };
    this.#runs.add(run);
    const { messages, diagnostics, failure } = await check(character, script);
    if (!this.#runs.has(run)) return;
    if (failure || messages.length === 0 || diagnostics.some(({ severity }) => severity === 'error')) {
      this.#end(run);
      const cause = `Nothing was played${failure ? `: ${failure}` : '.'}`;
      return report(diagnostics, { severity: failure ? 'error' : 'note', cause });
    }
    report(diagnostics);
    for (const other of this.#runs) if (owner && other.owner === owner) this.#end(other);
    run.owner = owner;
    run.waiting = messages.sort((first, second) => first.at - second.at);
    run.stopListening = character.on('status', () => {
      this.#end(run);
      report([], { severity: 'note', cause: 'The connection ended, so the rest was not sent.' });
    });
    this.#sendDue(run, performance.now(), (message) => send(character, message, report));
  }

  /** Sends no more of any script. */
  stop(): void {
    for (const run of this.#runs) this.#end(run);
  }

  #sendDue(run: Run, began: number, sendOne: (message: Message) => void): void {
    const elapsed = performance.now() - began;
    while (run.waiting.length > 0 && run.waiting[0].at * 1000 <= elapsed) sendOne(run.waiting.shift()!);
    if (run.waiting.length === 0) return this.#end(run);
    const wait = Math.min(Math.ceil(run.waiting[0].at * 1000 - elapsed), LONGEST_WAIT_MILLISECONDS);
    run.timer = setTimeout(() => this.#sendDue(run, began, sendOne), wait);
    this.#count();
  }

  #end(run: Run): void {
    clearTimeout(run.timer);
    run.stopListening?.();
    this.#runs.delete(run);
    this.#count();
  }

  #count(): void {
    this.counted([...this.#runs].reduce((sum, { waiting }) => sum + waiting.length, 0));
  }
}
