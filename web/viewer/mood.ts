import type { Behaviour, Character } from '../src/index.js';
import { find } from './dom.js';

/** The id of the slider's blocks. */
export const MOOD_BLOCK = 'mood slider';

export const NEUTRAL_MOOD = 50;
// The pig shows any amount of an emotion in full, so the slider snaps to neutral from this near.
const DETENT_POINTS = 2;
const VALENCES = { SADNESS: -0.81, HAPPINESS: 0.95 };
const ATTACK_SECONDS = 0.15;

/** The shifted emotion that makes a face's `mood`, 50 + 50 × valence × amount, equal to this one. */
export function shiftTo(mood: number): Behaviour {
  const shift = { type: 'faceEmotion', shift: true, end: ATTACK_SECONDS };
  if (mood === NEUTRAL_MOOD) return { ...shift, emotion: 'NEUTRAL' };
  const emotion = mood < NEUTRAL_MOOD ? 'SADNESS' : 'HAPPINESS';
  return { ...shift, emotion, amount: (mood - NEUTRAL_MOOD) / (NEUTRAL_MOOD * VALENCES[emotion]) };
}

/** The slider from miserable to elated. It shows the character's mood, except while the user moves it. */
export class MoodSlider {
  readonly #input = find<HTMLInputElement>('#mood input');
  #character?: Character;
  #unsent?: number;
  #isSending = false;
  #isDragged = false;

  /** `chosen` gets each of the user's moods that the daemon takes. */
  constructor(private readonly chosen: (mood: number) => void) {
    this.#input.addEventListener('pointerdown', () => (this.#isDragged = true));
    // Keys step by one, and would always snap back to neutral.
    this.#input.addEventListener('keydown', () => (this.#isDragged = false));
    this.#input.addEventListener('input', () => this.#move(this.#input.valueAsNumber));
  }

  /** Drives this character, in place of the last. */
  follow(character: Character): void {
    this.#character = character;
    this.#unsent = undefined;
    character.on('settings', () => this.#showActual());
  }

  #showActual(): void {
    if (!this.#isSending) this.#show(this.#character?.settings?.mood ?? NEUTRAL_MOOD);
  }

  #show(mood: number): void {
    this.#input.valueAsNumber = mood;
    find('#mood .value').textContent = `${mood}`;
  }

  #move(position: number): void {
    const isInDetent = this.#isDragged && Math.abs(position - NEUTRAL_MOOD) <= DETENT_POINTS;
    this.#unsent = isInDetent ? NEUTRAL_MOOD : position;
    this.#show(this.#unsent);
    if (!this.#isSending) void this.#send();
  }

  /** Sends one block at a time, each for the latest position, however fast the slider moves. */
  async #send(): Promise<void> {
    this.#isSending = true;
    while (this.#unsent !== undefined) {
      const mood = this.#unsent;
      this.#unsent = undefined;
      const block = this.#character?.perform({ id: MOOD_BLOCK, data: [shiftTo(mood)] });
      // A refusal and a lost connection each have a notice.
      await block?.accepted.then(() => this.chosen(mood)).then(() => block.ended).catch(() => {});
    }
    this.#isSending = false;
    this.#showActual();
  }
}
