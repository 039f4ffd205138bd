// Asks the daemon what is wrong with a script, and plays none of it.
import type { BmldError, Character, Issue } from '../../src/index.js';
import type { Checked } from '../../src/messages.js';
import { type Fault, type Span, isXml, locate, parse } from './source.js';
import { splitScript } from './split.js';

/** An error or a warning, at its place in the script. */
export interface Diagnostic extends Fault {
  severity: 'error' | 'warning';
}

/** One message of a script, with its type and its time as the daemon reads them. */
export interface Message extends Span, Checked {
  text: string;
}

/** What a check found. `failure` says why the daemon gave no verdict. */
export interface Verdict {
  messages: Message[];
  diagnostics: Diagnostic[];
  failure?: string;
}

/** The daemon's issues with a message, at their places in its script. */
export function diagnose(message: Message, severity: Diagnostic['severity'], issues: Issue[]): Diagnostic[] {
  return issues.map((issue) => {
    const { start, end, cause } = locate(message.text, issue);
    return { severity, cause, start: message.start + start, end: message.start + end };
  });
}

/** As `Character.perform` sends it, so that the encoding which a pasted document declares does not count. */
const asJson = (text: string): string => (isXml(text) ? JSON.stringify({ type: 'xml', text }) : text);

/** The page reads any message but a block, to add a tag, and it is stricter than the daemon. */
function unsendable({ type, text }: Message): Issue[] {
  const message = 'JSON does not allow a number such as 01 or 1., or a tab in a string';
  return type === 'behaviours' || parse(text) ? [] : [{ path: '', message }];
}

/** Never rejects. A missing bracket or quote is found without the daemon too. */
export async function check(character: Character, script: string): Promise<Verdict> {
  const { messages: spans, fault } = splitScript(script);
  const syntax: Diagnostic[] = fault ? [{ ...fault, severity: 'error' }] : [];
  const texts = spans.map(({ start, end }) => script.slice(start, end));
  try {
    const { reply } = await character.request({ type: 'check', messages: texts.map(asJson) });
    const { results } = reply as { results: Checked[] };
    const messages = results.map((result, index) => ({ ...result, ...spans[index], text: texts[index] }));
    const found = messages.flatMap((message) => [
      ...diagnose(message, 'error', message.errors ?? unsendable(message)),
      ...diagnose(message, 'warning', message.warnings ?? []),
    ]);
    return { messages, diagnostics: [...found, ...syntax] };
  } catch (error) {
    const { issues, message } = error as BmldError;
    return { messages: [], diagnostics: syntax, failure: issues[0]?.message ?? message };
  }
}
