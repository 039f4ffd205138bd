// Gets the poses for a sheet from `bmld render`, whose clock is virtual.
import { spawnSync } from 'node:child_process';
import { parse } from 'node:path';
import type { Pose, Rig } from '../src/index.js';
import { LENGTH_SECONDS, PEAK_SECONDS, type Subject, VOCABULARY } from '../scene/vocabulary.js';
import type { Options } from './options.js';
import type { Cell, Sheet } from './sheet.js';

/** The pictures of one subject or film, and the shot that suits them. */
export interface Take {
  name: string;
  rig: Rig;
  cells: Cell[];
  shot: Sheet['shot'];
}

const SHOT_OF: Record<Subject, Sheet['shot']> = {
  emotions: 'features',
  lexemes: 'features',
  mouths: 'features',
  gaze: 'features',
  head: 'face',
  handshapes: 'hand',
  locations: 'touch',
};
// Long enough for the body to be at rest again before the next demonstration.
const SLOT_SECONDS = Math.ceil(LENGTH_SECONDS) + 1;
// A nod or a shake passes through rest at the peak, and is furthest from it at `ready`.
const MOMENT_SECONDS: Partial<Record<Subject, number>> = { head: 0.5 };
const STILL_FPS = 2;
const FILM_FPS = 100;

function render(program: string, options: Options, args: string[], input = ''): [Rig, Pose[]] {
  const avatar = options.avatar ? ['--avatar', options.avatar] : [];
  const overrides = options.overrides ? ['--overrides', options.overrides] : [];
  const { error, status, stdout } = spawnSync(
    program,
    ['render', ...(options.idle ? [] : ['--no-idle']), ...avatar, ...overrides, ...args],
    { input, encoding: 'utf8', maxBuffer: Infinity, stdio: ['pipe', 'pipe', 'inherit'] },
  );
  if (status !== 0) throw error ?? new Error('bmld render failed');
  const messages = stdout.trimEnd().split('\n').map((line) => JSON.parse(line));
  return [messages[0], messages.filter(({ type }) => type === 'frame')];
}

function takeStills(program: string, options: Options, subject: Subject): Take {
  const shown = VOCABULARY[subject].filter(({ name }) => options.only?.includes(name) ?? true);
  if (shown.length === 0) throw new Error(`--only names none of the ${subject}`);
  const input = shown.map(({ data }, index) => JSON.stringify({ at: index * SLOT_SECONDS, data })).join('\n');
  const flags = ['--fps', `${STILL_FPS}`, '--duration', `${shown.length * SLOT_SECONDS}`, '-'];
  const [rig, frames] = render(program, options, flags, input);
  const cells = shown.map(({ name }, index) => ({
    label: name,
    pose: frames[(index * SLOT_SECONDS + (MOMENT_SECONDS[subject] ?? PEAK_SECONDS)) * STILL_FPS],
  }));
  return { name: subject, rig, cells, shot: SHOT_OF[subject] };
}

function takeFilm(program: string, options: Options, file: string): Take {
  const duration = options.to === undefined ? [] : ['--duration', `${options.to}`];
  const [rig, all] = render(program, options, ['--fps', `${FILM_FPS}`, ...duration, file]);
  const frames = all.filter(({ t }) => t >= options.from);
  if (frames.length === 0) throw new Error(`${file} is over before --from`);
  const cells = Array.from({ length: options.frames }, (_, index) => {
    const pose = frames[Math.round((index * (frames.length - 1)) / Math.max(options.frames - 1, 1))];
    return { label: `${pose.t.toFixed(2)} s`, pose };
  });
  return { name: parse(file).name, rig, cells, shot: 'body' };
}

/** Renders a subject of the vocabulary, or else the file of that name. */
export function take(program: string, options: Options, subject: string): Take {
  return Object.hasOwn(VOCABULARY, subject)
    ? takeStills(program, options, subject as Subject)
    : takeFilm(program, options, subject);
}
