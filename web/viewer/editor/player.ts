import type { BmldError, Character, Issue, Vector, Which } from '../../src/index.js';
import { type Span, locate, parse, splitMessages } from './source.js';

/** The daemon's error, warning or acceptance, and the part of the text that it is about. */
export interface Diagnostic extends Span {
  severity: Severity;
  cause: string;
}

type Severity = 'error' | 'warning' | 'accepted';
type Report = (diagnostics: Diagnostic[]) => void;
type Message = Record<string, unknown>;

const whichOf = ({ id, handle }: Message): Which | undefined =>
  (handle === undefined ? id : { handle }) as Which | undefined;

/** The messages that are not blocks, by type. */
const COMMANDS = new Map<unknown, (character: Character, message: Message) => Promise<unknown>>([
  ['stop', (character, message) => character.stop(whichOf(message))],
  ['pause', (character, message) => character.pause(whichOf(message))],
  ['resume', (character, message) => character.resume(whichOf(message))],
  ['voice', (character, message) => character.setVoice(message)],
  ['avatar', (character, { name }) => character.wear(name as string)],
  [
    'target',
    (character, { name, position, remove }) =>
      character.target(name as string, remove === true ? null : (position as Vector)),
  ],
]);
// With a longer delay, setTimeout fires at once.
const LONGEST_WAIT_MILLISECONDS = 2 ** 31 - 1;

/** Sends one message, and reports diagnostics on it, then and later. Their places are within its text. */
async function send(character: Character, text: string, report: Report): Promise<void> {
  const about = (severity: Severity) => (issue: Issue) => ({ severity, ...locate(text, issue) });
  const message = parse(text) ?? {};
  const command = COMMANDS.get(message.type);
  try {
    if (command) return await command(character, message).then(() => report([]));
    const block = character.perform(text);
    block.on('warning', (issue) => report([about('warning')(issue)]));
    block.ended.then(({ error }) => error && report(error.issues.map(about('error'))), () => {});
    const { id, start, end, warnings } = await block.accepted;
    const cause = `Accepted ${id}${end === null ? '' : `, ${(end - start).toFixed(1)} s`}`;
    // The daemon warns that it ignores "at", but here it has been honoured.
    const others = warnings.filter(({ path }) => path !== '/at' || typeof message.at !== 'number');
    report([...others.map(about('warning')), { severity: 'accepted', start: 0, end: 0, cause }]);
  } catch (error) {
    const { issues, message: cause } = error as BmldError;
    report(issues.length > 0 ? issues.map(about('error')) : [{ severity: 'error', start: 0, end: 0, cause }]);
  }
}

/**
 * Sends a text's messages as `bmld render` would play them: each at its "at", or with the one before.
 * Returns a function that cancels those that are still to go.
 */
export function play(character: Character, text: string, report: Report): () => void {
  let seconds = 0;
  const timers = splitMessages(text).map(({ start, end }) => {
    const message = text.slice(start, end);
    seconds = Math.max(seconds, Number(parse(message)?.at) || 0);
    const shift = (diagnostic: Diagnostic): Diagnostic => ({
      ...diagnostic,
      start: start + diagnostic.start,
      end: start + diagnostic.end,
    });
    const wait = Math.min(seconds * 1000, LONGEST_WAIT_MILLISECONDS);
    return setTimeout(() => void send(character, message, (found) => report(found.map(shift))), wait);
  });
  return () => timers.forEach(clearTimeout);
}
