// One short demonstration of each name in the language, for the palette and for the contact sheets.
import { definitions } from '../../schemas/behaviours.json';
import type { Behaviour } from '../src/index.js';

/** A name, and a block that shows it. */
export interface Demonstration {
  name: string;
  data: Behaviour[];
}

/** The times of a demonstration's peak and of its end. */
export const PEAK_SECONDS = 1;
export const LENGTH_SECONDS = 2.6;

const HELD = { attackPeak: 0.6, relax: 1.9, end: LENGTH_SECONDS };
// The hand is clear of a large head, and half turned so that both a pinch and a flat hand can be seen.
const RAISED_HAND = {
  ...{ locationBodyArm: 'SHOULDER', side: 'RR', distance: 0.45, displace: 'R', displaceDistance: 0.06 },
  ...{ extfidir: 'U', palmor: 'DDL' },
};
const FINGERTIP = { handshape: 'FINGER_2', srcFinger: 2, srcLocation: 'TIP' };
// The schema takes any text, so it cannot list these: one letter for each mouth in docs/language.md.
const MOUTH_LETTERS = 'aEIoUpfltTsSkh';

function demonstrate(names: readonly string[], show: (name: string) => Behaviour): Demonstration[] {
  return names.map((name) => ({ name, data: [show(name)] }));
}

const { aim, face, gesture, head, lexemeEntry } = definitions;

/** Every demonstration, by subject. */
export const VOCABULARY = {
  emotions: demonstrate(face.properties.emotion.enum, (emotion) => ({
    type: 'faceEmotion',
    emotion,
    ...HELD,
  })),
  lexemes: demonstrate(lexemeEntry.anyOf[0].enum ?? [], (lexeme) => ({
    type: 'faceLexeme',
    lexeme,
    ...HELD,
  })),
  mouths: demonstrate([...MOUTH_LETTERS], (text) => ({
    type: 'speech',
    text,
    sentT: 2 * PEAK_SECONDS,
    sentInt: 0.8,
  })),
  gaze: demonstrate(aim.anyOf[0].enum ?? [], (target) => ({ type: 'gaze', target, ...HELD })),
  head: demonstrate(head.properties.lexeme.enum, (lexeme) => ({ type: 'head', lexeme, amount: 0.6 })),
  handshapes: demonstrate(gesture.properties.handshape.enum, (handshape) => ({
    type: 'gesture',
    handshape,
    ...RAISED_HAND,
    ...HELD,
  })),
  locations: demonstrate(gesture.properties.locationBodyArm.enum, (locationBodyArm) => ({
    type: 'gesture',
    locationBodyArm,
    ...FINGERTIP,
    ...HELD,
  })),
} satisfies Record<string, Demonstration[]>;

/** `emotions`, `lexemes` and so on. */
export type Subject = keyof typeof VOCABULARY;
