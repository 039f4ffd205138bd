import type { Character, State } from '../src/index.js';
import { Choice, find } from './dom.js';

/** The id of the buttons' blocks. */
export const STATE_BLOCK = 'state picker';

const LABELS: Record<State, string> = {
  idle: 'Idle',
  listening: 'Listening',
  thinking: 'Thinking',
  speaking: 'Speaking',
};

/** The buttons that show the character's state, and set it. */
export class StateButtons {
  readonly #buttons = new Choice<State>(find('#states'), LABELS, (state) => this.#send(state));
  #character!: Character;

  /** `chosen` gets each of the user's states that the daemon takes. */
  constructor(private readonly chosen: (state: State) => void) {}

  /** Drives this character, in place of the last. */
  follow(character: Character): void {
    this.#character = character;
    character.on('settings', () => this.#showActual());
  }

  #showActual(): void {
    this.#buttons.value = this.#character.settings?.state ?? 'idle';
  }

  #send(state: State): void {
    const block = this.#character.perform({ id: STATE_BLOCK, data: [{ type: 'state', state }] });
    // No report follows a choice that changes nothing, and a voice may outrank it.
    if (state === this.#character.settings?.chosenState) this.#showActual();
    // A refusal and a lost connection each have a notice.
    block.accepted.then(() => this.chosen(state), () => this.#showActual());
  }
}
