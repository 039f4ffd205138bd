// Draws the built-in faces' states as a PNG, from `bmld render`: node face-sheet.js BMLD OUTPUT
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { launchChromium } from './chromium.js';

const [program, output] = process.argv.slice(2);
const CELL_PIXELS = 160;
const COLUMNS = 8;
// Both of the emoji's drops are falling then, and the cheeky pig is scowling.
const MOMENT_SECONDS = 6.3;
const FPS = 10;
const SAD_VALENCE = -0.81;
const HAPPY_VALENCE = 0.95;

/** @param {string} emotion */
const feel = (emotion, amount = 1) => ({ type: 'faceEmotion', emotion, amount, shift: true, end: 0.01 });
/** @param {number} mood */
const moodOf = (mood) =>
  mood < 50
    ? feel('SADNESS', (mood / 50 - 1) / SAD_VALENCE)
    : feel('HAPPINESS', (mood / 50 - 1) / HAPPY_VALENCE);
/** @param {string} name */
const animate = (name) => ({ type: 'animation', name, end: 1.5 * MOMENT_SECONDS });

/** @type {Record<string, [string, object][]>} */
const STATES = {
  emoji: [0, 25, 40, 50, 65, 75, 85, 100].map((mood) => [`Mood ${mood}`, moodOf(mood)]),
  pig: Object.entries({
    Sad: feel('SADNESS'),
    Angry: feel('ANGER'),
    Surprised: feel('SURPRISE'),
    Thoughtful: feel('NEUTRAL'),
    Cheeky: feel('CONTEMPT'),
    Happy: feel('HAPPINESS'),
    Sneezing: animate('SNEEZING'),
    Dancing: animate('DANCING'),
  }),
};

/**
 * @param {string} face
 * @param {[string, object]} state
 */
function cellOf(face, [label, behaviour]) {
  const flags = ['--no-idle', '--face', face, '--fps', `${FPS}`, '--duration', `${MOMENT_SECONDS}`];
  const options = { input: JSON.stringify(behaviour) };
  const lines = execFileSync(program, ['render', ...flags, '-'], options).toString().trimEnd().split('\n');
  const messages = lines.map((line) => JSON.parse(line));
  const art = readFileSync(new URL(`../../faces/${face}.svg`, import.meta.url), 'utf8');
  return { label, art, rig: messages[0], pose: messages.filter(({ type }) => type === 'frame').at(-1) };
}

const cells = Object.entries(STATES).flatMap(([face, states]) => states.map((state) => cellOf(face, state)));
const library = readFileSync(join(dirname(program), 'web/bmld.js'), 'base64');
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: COLUMNS * CELL_PIXELS, height: 1 } });
  await page.setContent(`<!doctype html>
    <body style="display: grid; grid-template-columns: repeat(${COLUMNS}, 1fr); gap: 8px; margin: 0;
                 padding: 12px; color: #1d2530; font: 14px sans-serif; text-align: center">`);
  await page.evaluate(`import('data:text/javascript;base64,${library}').then(({ bindFace }) => {
    for (const { label, art, rig, pose } of ${JSON.stringify(cells)}) {
      const picture = bindFace(art, rig);
      picture.apply(pose);
      picture.element.style.height = 'auto';
      document.body.appendChild(document.createElement('div')).append(picture.element, label);
    }
  })`);
  await page.screenshot({ path: output, fullPage: true });
} finally {
  await browser.close();
}
