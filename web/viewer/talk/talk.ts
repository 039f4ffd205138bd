import type { Block, Character, Ending, Heard, SpeechOptions, State } from '../../src/index.js';
import { playVoice } from '../../src/index.js';
import { Choice, create, find } from '../dom.js';
import { readAudioFile } from './audio-file.js';
import { MicrophoneButton } from './microphone-button.js';
import { VoicePicker } from './voice-picker.js';

const STATES: Record<State, string> = {
  idle: 'Idle',
  listening: 'Listening',
  thinking: 'Thinking',
  speaking: 'Speaking',
};

/** The id of the state picker's blocks. */
export const STATE_BLOCK = 'state picker';

function describeCut({ spoken, heard, word }: Heard): (Node | string)[] {
  const time = `${spoken.toFixed(1)} s`;
  if (word === undefined) return [spoken > 0 ? `Stopped after ${time}.` : 'Stopped before any word.'];
  return ['Stopped at ', create('strong', {}, word), ` after ${time}. Heard: “${heard}”`];
}

/** The box in which to type a sentence or drop a sound file, with its voice, dial, microphone and caption. */
export class TalkBox {
  readonly #input = find<HTMLInputElement>('#sentence');
  readonly #caption = find('#caption');
  readonly #state = new Choice<State>(find('#states'), STATES, (state) => this.#changeState(state));
  readonly #dial = find<HTMLInputElement>('#dial');
  readonly #microphone = new MicrophoneButton((text, tone) => this.#show([text], tone));
  readonly #voices = new VoicePicker();
  #character!: Character;
  #utterances = 0;
  /** The file that is being read, while it is still wanted. */
  #file?: File;

  /** `uttered` is called as each utterance is sent. */
  constructor(private readonly uttered: () => void) {
    find('#talk form').addEventListener('submit', (event) => {
      event.preventDefault();
      const text = this.#input.value.trim() || this.#input.placeholder;
      this.#input.select();
      const options = { ...this.#nextOptions(), voice: this.#voices.voice };
      void this.#follow(this.#character.say(text, options), `“${text}”`);
    });
    find('#interrupt').addEventListener('click', () => void this.#interrupt());
    this.#dial.addEventListener('input', () => this.#showDial());
    this.#showDial();
    this.#offerFiles();
  }

  /** Speaks through this character, in place of the last. */
  follow(character: Character): void {
    this.#character = character;
    this.#file = undefined;
    this.#microphone.follow(character);
    this.#voices.follow(character);
    this.#show([]);
    const voice = playVoice(character);
    const showSilence = (): void => void this.#caption.classList.toggle('silenced', !voice.isAudible);
    showSilence();
    voice.on('audible', showSilence);
    voice.on('error', ({ message }) => this.#show([message], 'error'));
    // A new avatar, or a restarted daemon, has forgotten the state.
    character.on('rig', () => (this.#state.value = 'idle'));
  }

  /** The mood slider and the states are performed between sentences, and must not make one wait. */
  #nextOptions(): SpeechOptions {
    const id = `talk ${++this.#utterances}`;
    return { id, composition: 'CONTINUE', expressivity: this.#dial.valueAsNumber };
  }

  #showDial(): void {
    find('#expressivity .value').textContent = this.#dial.valueAsNumber.toFixed(2);
  }

  #offerFiles(): void {
    const chooser = find<HTMLInputElement>('#audio-file');
    find('#choose-audio').addEventListener('click', () => chooser.click());
    chooser.addEventListener('change', () => {
      void this.#speakFile(chooser.files?.[0]);
      // Cleared so that choosing the same file again fires `change`.
      chooser.value = '';
    });
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        find('#talk').classList.toggle('inviting', type === 'dragover');
        if (type === 'drop') void this.#speakFile(event.dataTransfer.files[0]);
      });
    }
  }

  async #speakFile(file?: File): Promise<void> {
    if (!file) return;
    this.#file = file;
    this.#show([`Reading ${file.name}`]);
    try {
      const speech = await readAudioFile(file);
      if (file !== this.#file) return;
      await this.#follow(this.#character.speak(speech, this.#nextOptions()), file.name);
    } catch (error) {
      this.#show([(error as Error).message], 'error');
    }
  }

  async #follow(block: Block, title: string): Promise<void> {
    this.uttered();
    let hasWarned = false;
    const warn = ({ message }: { message: string }): void => {
      hasWarned = true;
      this.#show([message], 'warning');
    };
    block.on('warning', warn);
    block.on('progress', ({ sync }) => sync === 'start' && !hasWarned && this.#show([`Saying ${title}`]));
    try {
      (await block.accepted).warnings.forEach(warn);
      const ending = await block.ended;
      if (ending.interrupted) this.#showCut(ending);
      else if (!hasWarned) this.#show([`Said ${title}`]);
    } catch (error) {
      this.#show([`${(error as Error).message} (${title})`], 'error');
    }
  }

  #showCut({ error, spoken, heard = '', word }: Ending): void {
    if (error) this.#show([error.message], 'error');
    else if (spoken) this.#show(describeCut({ spoken, heard, word }));
  }

  async #interrupt(): Promise<void> {
    this.#file = undefined;
    // It fails only without a connection, for which a notice is already shown.
    const heard = await this.#character.stop().catch(() => undefined);
    if (heard) this.#show(describeCut(heard));
  }

  #changeState(state: State): void {
    this.#character.perform({ id: STATE_BLOCK, data: [{ type: 'state', state }] });
  }

  #show(parts: (Node | string)[], tone = ''): void {
    this.#caption.replaceChildren(...parts);
    this.#caption.title = this.#caption.textContent;
    this.#caption.dataset.tone = tone;
  }
}
