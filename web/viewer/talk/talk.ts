import { type Block, type Character, type SpeechOptions, type Voice, playVoice } from '../../src/index.js';
import { find } from '../dom.js';
import { readAudioFile } from './audio-file.js';
import { recall, remember } from './memory.js';
import { MicrophoneButton } from './microphone-button.js';
import { NOT_BEGUN, type Tell, Utterances } from './utterances.js';
import { VoicePicker } from './voice-picker.js';

const tell: Tell = (text, tone) => {
  const caption = find('#caption');
  caption.replaceChildren(...[text].flat());
  caption.title = caption.textContent;
  caption.dataset.tone = tone ?? '';
};

/** Resolves after the next click or key press has had its own effect. */
function nextGesture(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const type of ['click', 'keyup']) addEventListener(type, resolve, { once: true });
  });
}

/** The box in which to type a sentence or drop a sound file, with its voice, dial, microphone and caption. */
export class TalkBox {
  readonly #input = find<HTMLInputElement>('#sentence');
  readonly #dial = find<HTMLInputElement>('#dial');
  readonly #microphone = new MicrophoneButton(tell);
  readonly #voices = new VoicePicker();
  #character!: Character;
  #voice!: Voice;
  #utterances!: Utterances;
  #count = 0;
  /** The files that have not been sent yet. The first is being read. */
  #files: File[] = [];

  constructor() {
    for (const field of [this.#input, this.#dial]) {
      field.value = recall(field) ?? field.value;
      remember(field);
    }
    find('#talk form').addEventListener('submit', (event) => {
      event.preventDefault();
      const text = this.#input.value.trim() || this.#input.placeholder;
      this.#input.select();
      this.#utter(`“${text}”`, (options) => this.#character.say(text, options), this.#voices.voice);
    });
    find('#interrupt').addEventListener('click', () => this.#interrupt());
    this.#dial.addEventListener('input', () => this.#showDial());
    this.#showDial();
    this.#offerFiles();
  }

  /** Speaks through this character, in place of the last. */
  follow(character: Character): void {
    const voice = playVoice(character);
    this.#character = character;
    this.#voice = voice;
    this.#utterances = new Utterances(character, voice, tell);
    this.#files = [];
    this.#microphone.follow(character);
    this.#voices.follow(character);
    tell('');
    const showSilence = (): void => void find('#caption').classList.toggle('silenced', !voice.isAudible);
    showSilence();
    voice.on('audible', showSilence);
    voice.on('error', ({ message }) => tell(message, 'error'));
  }

  #utter(title: string, send: (options: SpeechOptions) => Block, voice?: string): void {
    const [id, expressivity] = [`talk ${++this.#count}`, this.#dial.valueAsNumber];
    // The mood slider and the states are performed between sentences, and must not make one wait.
    this.#utterances.add(title, () => send({ id, composition: 'CONTINUE', expressivity, voice }));
  }

  #interrupt(): void {
    if (this.#files.length > 0) tell(NOT_BEGUN);
    this.#files = [];
    void this.#utterances.interrupt();
  }

  #showDial(): void {
    find('#expressivity .value').textContent = this.#dial.valueAsNumber.toFixed(2);
  }

  #offerFiles(): void {
    const chooser = find<HTMLInputElement>('#audio-file');
    find('#choose-audio').addEventListener('click', () => chooser.click());
    chooser.addEventListener('change', () => {
      void this.#speakFiles([...chooser.files!]);
      // Cleared so that choosing the same file again fires `change`.
      chooser.value = '';
    });
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        find('#talk').classList.toggle('inviting', type === 'dragover');
        if (type === 'drop') void this.#speakFiles([...event.dataTransfer.files]);
      });
    }
  }

  /** Sends the files in order, after any that are waiting. */
  async #speakFiles(added: File[]): Promise<void> {
    const files = this.#files;
    const isBusy = files.length > 0;
    files.push(...added);
    if (isBusy) return;
    for (; files === this.#files && files.length > 0; files.shift()) {
      const [file] = files;
      try {
        tell(`Reading ${file.name}`);
        const speech = await readAudioFile(file);
        // A drop is not among the gestures after which a browser allows sound.
        while (files === this.#files && !this.#voice.isAudible && !navigator.userActivation.hasBeenActive) {
          tell(`Click anywhere or press a key to hear ${file.name}`, 'warning');
          await nextGesture();
        }
        if (files !== this.#files) return;
        this.#utter(file.name, (options) => this.#character.speak(speech, options));
      } catch (error) {
        const others = files.splice(0).length > 1 ? ' The files after it are left out.' : '';
        tell((error as Error).message + others, 'error');
      }
    }
  }
}
