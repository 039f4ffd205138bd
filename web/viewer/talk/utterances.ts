import type { Block, BmldError, Character, Ending, Heard, Issue, Voice } from '../../src/index.js';
import { create } from '../dom.js';

/** Puts a text in the caption. */
export type Tell = (text: string | (Node | string)[], tone?: 'warning' | 'error') => void;

/** The caption for an utterance that was stopped before it began. */
export const NOT_BEGUN = 'Stopped before any word.';

interface Utterance {
  title: string;
  send(): Block;
  block: Block;
  /** When its speech began and ended, on the character's clock. */
  start?: number;
  end?: number;
  warning?: string;
  ending?: Ending;
}

function describeCut({ spoken = 0, heard, word }: Partial<Heard>): Parameters<Tell>[0] {
  const time = `${spoken.toFixed(1)} s`;
  if (word === undefined) return spoken > 0 ? `Stopped after ${time}.` : NOT_BEGUN;
  return ['Stopped at ', create('strong', {}, word), ` after ${time}. Heard: “${heard}”`];
}

function describeEnd({ title, start, end, warning }: Utterance, ending: Ending): Parameters<Tell> {
  if (ending.error) return [`${ending.error.message} (${title})`, 'error'];
  // A block may be interrupted after its last word. One that other speech cuts off is not interrupted at all.
  if (ending.interrupted ? end === undefined : ending.spoken !== undefined) return [describeCut(ending)];
  if (warning) return [`${warning} (${title})`, 'warning'];
  return end === start ? [`There is nothing to say in ${title}`, 'warning'] : [`Said ${title}`];
}

/** What the talk box has asked one character to say, until it is over. It keeps the caption true. */
export class Utterances {
  readonly #pending = new Set<Utterance>();
  /** The one that the caption is about. An earlier one may end later, while its gestures retract. */
  #captioned?: Utterance;

  constructor(
    private readonly character: Character,
    private readonly voice: Voice,
    private readonly tell: Tell,
  ) {
    let speaker: number | undefined;
    voice.on('speaker', (next) => {
      const silent = [...this.#pending].find(({ block }) => speaker && block.handle === speaker);
      if (silent) void this.#stopIfCutOff(silent);
      speaker = next;
    });
    character.on('status', (status) => status === 'closed' && this.#pending.clear());
  }

  /** Sends an utterance. `send` is called again if it must give up its place in the queue. */
  add(title: string, send: () => Block): void {
    const utterance = { title, send, block: send() };
    const isNext = [...this.#pending].every(({ end }) => end !== undefined);
    this.#pending.add(utterance);
    if (isNext) this.#caption(utterance, `About to say ${title}`);
    void this.#follow(utterance);
  }

  /** Stops everything. If that cuts off nobody's speech, the caption stays as it is. */
  async interrupt(): Promise<void> {
    const ours = [...this.#pending];
    try {
      const heard = await this.character.stop();
      const isOurs = ours.some(({ ending }) => ending?.spoken === heard.spoken);
      if (heard.spoken > 0 && !isOurs) this.tell(describeCut(heard));
    } catch (error) {
      this.tell((error as Error).message, 'error');
    }
  }

  async #follow(utterance: Utterance): Promise<void> {
    const { block, title } = utterance;
    const warn = ({ message }: Issue): void => {
      utterance.warning ??= message;
      this.#caption(utterance, `${message} (${title})`, 'warning');
    };
    block.on('warning', warn);
    block.on('progress', ({ sync, t }) => {
      if (sync === 'line:end') utterance.end = t;
      if (sync !== 'start') return;
      utterance.start = t;
      if (utterance.warning) this.#captioned = utterance;
      else this.#caption(utterance, `Saying ${title}`);
    });
    try {
      (await block.accepted).warnings.slice(0, 1).forEach(warn);
      const ending = (utterance.ending = await block.ended);
      const isNews = utterance === this.#captioned || ending.error;
      if (isNews) this.#caption(utterance, ...describeEnd(utterance, ending));
    } catch (error) {
      const { issues, message } = error as BmldError;
      this.#caption(utterance, `${issues[0]?.message ?? message} (${title})`, 'error');
    }
    this.#pending.delete(utterance);
  }

  #caption(utterance: Utterance, ...caption: Parameters<Tell>): void {
    if (!this.#pending.has(utterance)) return;
    this.#captioned = utterance;
    this.tell(...caption);
  }

  /** The daemon lets a block that other speech has cut off run on in silence, and those behind it wait. */
  async #stopIfCutOff(utterance: Utterance): Promise<void> {
    const { handle } = utterance.block;
    const status = await this.character.query().catch(() => undefined);
    // The end of one that is paused, or that waits for its audio, is not known.
    const isPlaying = status?.blocks.some((block) => block.handle === handle && block.end !== null);
    if (!isPlaying || utterance.end !== undefined || this.voice.speaker === handle) return;
    const waiting = [...this.#pending].filter(({ start }) => start === undefined);
    for (const each of waiting) this.#pending.delete(each);
    for (const { block } of [utterance, ...waiting]) void this.character.stop(block);
    for (const { title, send } of waiting) this.add(title, send);
  }
}
