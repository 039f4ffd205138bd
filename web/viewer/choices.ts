// The user's choices of avatar, mood and state, which are put back when the daemon has forgotten them.
import type { Behaviour, BmldError, Character, Settings, State } from '../src/index.js';
import { NEUTRAL_MOOD, shiftTo } from './mood.js';

/** The id of the blocks that put choices back. */
export const RESTORING_BLOCK = 'restored choices';

/** The version of `Memory` is in its key. The character's name follows. */
const STORAGE_PREFIX = 'bmld.choices.1:';

interface Values {
  avatar: string;
  mood: number;
  state: State;
}

/**
 * What a browser's tabs know of one character. A choice stands while it equals what was seen last, so one
 * that somebody else has replaced is never put back.
 */
interface Memory extends Pick<Settings, 'created' | 'initialAvatar'> {
  chosen: Partial<Values>;
  seen: Values;
}

function observe({ created, initialAvatar, avatar, mood, chosenState }: Settings): Omit<Memory, 'chosen'> {
  return { created, initialAvatar, seen: { avatar, mood, state: chosenState } };
}

/** The choices that still stood, leaving out those that a new character has anyway. */
function standing({ chosen, seen, initialAvatar }: Memory): Partial<Values> {
  const defaults: Values = { avatar: initialAvatar, mood: NEUTRAL_MOOD, state: 'idle' };
  const stands = (key: keyof Values): boolean => chosen[key] === seen[key] && chosen[key] !== defaults[key];
  return Object.fromEntries(Object.entries(chosen).filter(([key]) => stands(key as keyof Values)));
}

/** A refusal has a notice, and must not keep the other choices from being put back. */
function ignoreRefusal(error: BmldError): void {
  if (error.code !== 'refused') throw error;
}

/** Remembers one character's choices in this browser, and puts them back. */
export class Choices {
  readonly #key: string;
  /** All that there is, if the browser allows no storage. */
  #memory?: Memory;
  #isRestoring = false;

  constructor(private readonly character: Character, name: string) {
    this.#key = STORAGE_PREFIX + name;
    character.on('wear', (avatar) => this.note({ avatar }));
    character.on('settings', (settings) => void this.#compare(settings));
  }

  /** Remembers a choice that the daemon has taken. */
  note(choice: Partial<Values>): void {
    const { settings } = this.character;
    const memory = this.#read() ?? (settings && { ...observe(settings), chosen: {} });
    if (!memory) return;
    this.#write({ ...memory, chosen: { ...memory.chosen, ...choice }, seen: { ...memory.seen, ...choice } });
  }

  async #compare({ created, maySend }: Settings): Promise<void> {
    const memory = this.#read();
    if (!memory || !maySend || this.#isRestoring) return;
    if (memory.created !== created) {
      try {
        await this.#restore();
      } catch {
        return; // The connection was lost, and the next one will try again.
      } finally {
        this.#isRestoring = false;
      }
    }
    this.#write({ ...(this.#read() ?? memory), ...observe(this.character.settings!) });
  }

  /** Sets only what nobody else has set since. */
  async #restore(): Promise<void> {
    const { character } = this;
    this.#isRestoring = true;
    const present = await character.query();
    const { mood: presentMood, chosenState, initialAvatar } = character.settings!;
    const memory = this.#read()!;
    const { avatar, mood, state } = standing(memory);
    const data: Behaviour[] = [];
    // Wearing resets the mood and the state. So all who restore anything wear the same avatar first, and
    // their order does not matter. But a daemon that was given another first avatar is meant to show it.
    const isUnworn = present.avatar === initialAvatar && initialAvatar === memory.initialAvatar;
    if ((avatar ?? mood ?? state) !== undefined && isUnworn && memory.seen.avatar !== initialAvatar) {
      await character.wear(memory.seen.avatar).catch(ignoreRefusal);
      const { life, expressivity, shifts } = present;
      data.push(...shifts, { type: 'state', state: chosenState, life, expressivity });
    }
    if (mood !== undefined && presentMood === NEUTRAL_MOOD) data.push(shiftTo(mood));
    if (state !== undefined && chosenState === 'idle') data.push({ type: 'state', state });
    if (data.length > 0) await character.perform({ id: RESTORING_BLOCK, data }).ended.catch(ignoreRefusal);
  }

  #read(): Memory | undefined {
    try {
      const stored: Memory | null = JSON.parse(localStorage.getItem(this.#key) ?? 'null');
      return stored?.chosen && stored.seen ? stored : this.#memory;
    } catch {
      return this.#memory;
    }
  }

  #write(memory: Memory): void {
    this.#memory = memory;
    try {
      localStorage.setItem(this.#key, JSON.stringify(memory));
    } catch {
      // The choices then last as long as the page.
    }
  }
}
