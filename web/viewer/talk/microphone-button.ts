import { type Character, type Microphone, openMicrophone } from '../../src/index.js';
import { find } from '../dom.js';
import type { Tell } from './utterances.js';

/** The button that lets the character hear the user. */
export class MicrophoneButton {
  readonly #button = find<HTMLButtonElement>('#microphone');
  #character!: Character;
  /** From the click that turns it on until it is turned off. The browser may be asking for permission. */
  #wanted?: Promise<Microphone>;

  constructor(private readonly tell: Tell) {
    this.#button.addEventListener('click', () => {
      if (!this.#wanted) return void this.#turnOn();
      this.#turnOff();
      tell('The microphone is off.');
    });
  }

  /** Turns it off, so that nobody is heard by a character they did not choose to speak to. */
  follow(character: Character): void {
    this.#character = character;
    this.#turnOff();
  }

  async #turnOn(): Promise<void> {
    const wanted = (this.#wanted = openMicrophone(this.#character));
    const fail = ({ message }: Error): void => {
      if (wanted !== this.#wanted) return;
      this.#turnOff();
      this.tell(message, 'error');
    };
    this.tell('Asking for the microphone.');
    const microphone = await wanted.catch(fail);
    if (!microphone || wanted !== this.#wanted) return;
    microphone.on('error', fail);
    this.#button.ariaPressed = 'true';
    this.tell('The microphone is on. Speak, and the character listens.');
  }

  #turnOff(): void {
    this.#wanted?.then((microphone) => microphone.dispose(), () => {});
    this.#wanted = undefined;
    this.#button.ariaPressed = 'false';
  }
}
