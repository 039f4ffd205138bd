import type { Shot } from '../stage/framing.js';
import { type Demonstration, type Subject, VOCABULARY } from '../stage/vocabulary.js';
import { Choice, create, find, inWords } from './dom.js';

const SUBJECTS: Record<Subject, { label: string; shot: Shot }> = {
  emotions: { label: 'Emotion', shot: 'face' },
  lexemes: { label: 'Face', shot: 'face' },
  gaze: { label: 'Gaze', shot: 'face' },
  head: { label: 'Head', shot: 'face' },
  mouths: { label: 'Speech', shot: 'face' },
  handshapes: { label: 'Hand', shot: 'body' },
  locations: { label: 'Location', shot: 'body' },
};
const COMPOSITIONS = { MERGE: 'Merge', APPEND: 'Append', REPLACE: 'Replace' };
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
function roveWithArrows(row: HTMLElement): void {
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

/** Fills the palette. `play` gets a message's text, and the shot that shows it best. */
export function offerPalette(play: (text: string, shot: Shot) => void): void {
  const chips = find('#chips');
  const composition = new Choice(find('#composition'), COMPOSITIONS);
  const showSubject = (subject: Subject): void => {
    const isSpeech = subject === 'mouths';
    const animations = subject === 'emotions' ? PIG_ANIMATIONS : [];
    const offers = [...(isSpeech ? PHRASES : []), ...VOCABULARY[subject], ...animations];
    const buttons = offers.map(({ name, data }, index) => {
      const onclick = (): void =>
        play(JSON.stringify({ id: name, composition: composition.value, data }), SUBJECTS[subject].shot);
      // A phoneme's case is its meaning.
      const label = isSpeech ? name : inWords(name);
      return create('button', { type: 'button', tabIndex: index === 0 ? 0 : -1, onclick }, label);
    });
    chips.replaceChildren(...buttons);
    chips.scrollTop = 0;
  };
  const labels = Object.fromEntries(Object.entries(SUBJECTS).map(([name, { label }]) => [name, label]));
  showSubject(new Choice<Subject>(find('#subjects'), labels, showSubject).value);
  roveWithArrows(chips);
}
