import type { Character } from '../src/index.js';
import { type Demonstration, type Subject, VOCABULARY } from '../scene/vocabulary.js';
import { Choice, create, find, inWords } from './dom.js';

type Topic = Subject | 'gestures';

const TOPICS: Record<Topic, string> = {
  gestures: 'Gesture',
  emotions: 'Emotion',
  lexemes: 'Face',
  gaze: 'Gaze',
  head: 'Head',
  mouths: 'Lips',
  handshapes: 'Hand',
  locations: 'Location',
};
const COMPOSITIONS = { MERGE: 'Merge', APPEND: 'Append', CONTINUE: 'Continue', REPLACE: 'Replace' };
const PHRASES: Demonstration[] = Object.entries({
  'Good morning': 'gUd mornIG.',
  'Pleased to meet you': 'plizd tu mit yu.',
  'One to five': 'wAn tu Tri for fYv.',
}).map(([name, text]) => ({ name, data: [{ type: 'speech', text }] }));
const PIG_ANIMATIONS: Demonstration[] = ['SNEEZING', 'DANCING'].map((name) => ({
  name: `${name} (pig)`,
  data: [{ type: 'animation', name }],
}));
const ARROW_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Makes the row one stop for the Tab key, with the arrows to move within it. */
function enableArrowKeys(row: HTMLElement): void {
  row.addEventListener('keydown', (event) => {
    const step = ARROW_STEPS[event.key];
    if (!step) return;
    const buttons = [...row.querySelectorAll('button')];
    buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
    event.preventDefault();
  });
  row.addEventListener('focusin', ({ target }) => {
    for (const button of row.querySelectorAll('button')) button.tabIndex = button === target ? 0 : -1;
  });
}

function offersOf(topic: Topic, gestures: string[]): Demonstration[] {
  const gesture = (name: string): Demonstration => ({ name, data: [{ type: 'gesture', lexeme: name }] });
  if (topic === 'gestures') return gestures.map(gesture);
  if (topic === 'mouths') return [...PHRASES, ...VOCABULARY.mouths];
  return [...VOCABULARY[topic], ...(topic === 'emotions' ? PIG_ANIMATIONS : [])];
}

/** A button for each name in the language, and for each of the daemon's gestures. */
export class Palette {
  readonly #chips = find('#chips');
  readonly #composition = new Choice(find('#composition'), COMPOSITIONS);
  readonly #topic: Choice<Topic>;
  #gestures: string[] = [];

  /** `play` gets a message's text. */
  constructor(private readonly play: (text: string) => void) {
    this.#topic = new Choice<Topic>(find('#subjects'), TOPICS, (topic) => this.#show(topic));
    enableArrowKeys(this.#chips);
  }

  /** A daemon that has restarted may have other gestures. */
  follow(character: Character): void {
    character.on('status', async (status) => {
      const cast = status === 'open' && (await character.list().catch(() => undefined));
      if (!cast) return;
      this.#gestures = cast.gestures;
      if (this.#topic.value === 'gestures') this.#show('gestures');
    });
  }

  #show(topic: Topic): void {
    const buttons = offersOf(topic, this.#gestures).map(({ name, data }, index) => {
      const onclick = (): void =>
        this.play(JSON.stringify({ id: name, composition: this.#composition.value, data }));
      // Phonemes are case-sensitive, so their labels keep their case.
      const label = topic === 'mouths' ? name : inWords(name);
      return create('button', { type: 'button', tabIndex: index === 0 ? 0 : -1, onclick }, label);
    });
    this.#chips.replaceChildren(...buttons);
    this.#chips.scrollTop = 0;
  }
}
