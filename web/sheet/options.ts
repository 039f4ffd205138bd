import { parseArgs } from 'node:util';
import { VOCABULARY } from '../scene/vocabulary.js';
import { SHOTS, type Sheet, VIEWS } from './sheet.js';

/** The command's help. */
export const USAGE = `Draws labelled contact sheets as PNG files, and prints their names.

Usage: scripts/sheet [OPTION]... [SUBJECT|FILE]...

A SUBJECT is one of ${Object.keys(VOCABULARY).join(', ')}; by default all.
A FILE of messages, as for \`bmld render\`, makes a film strip.

Options, with their defaults:
      --avatar FILE     a GLB, glTF or VRM (the built-in character)
      --overrides FILE  corrections to its rig
      --view VIEW,...   ${Object.keys(VIEWS).join(', ')} (front)
      --shot SHOT       ${SHOTS.join(', ')} (what suits the subject)
      --only NAME,...   just these of a subject's names
      --frames N        pictures in a film strip (18)
      --from S, --to S  the part of the film to show, in seconds (all of it)
      --idle            keep the idle motion and the blinks
      --columns N       pictures in a row (6)
      --rows N          rows on a sheet, before another is begun (4)
      --size PIXELS     a picture's side (256)
  -o, --output FOLDER   where to write (sheets)
  -h, --help            show this help`;

/** The command line, checked. */
export interface Options {
  help: boolean;
  subjects: string[];
  avatar?: string;
  overrides?: string;
  idle: boolean;
  views: Sheet['view'][];
  shot?: Sheet['shot'];
  only?: string[];
  frames: number;
  from: number;
  to?: number;
  columns: number;
  rows: number;
  cellPixels: number;
  output: string;
}

const TEXT = { type: 'string' } as const;
const FLAGS = {
  ...{ avatar: TEXT, overrides: TEXT, view: TEXT, shot: TEXT, only: TEXT },
  ...{ frames: TEXT, from: TEXT, to: TEXT, columns: TEXT, rows: TEXT, size: TEXT },
  output: { ...TEXT, short: 'o' },
  idle: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;
const DAY_SECONDS = 86400;

function oneOf<Name extends string>(flag: string, text: string, names: readonly Name[]): Name {
  const name = names.find((candidate) => candidate === text);
  if (!name) throw new Error(`--${flag} takes ${names.join(', ')}, not "${text}"`);
  return name;
}

function within(flag: string, text: string, least: number, most: number): number {
  const value = Number(text);
  if (value >= least && value <= most) return value;
  throw new Error(`--${flag} takes a number from ${least} to ${most}, not "${text}"`);
}

/** Throws an error that names what is wrong. */
export function readOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  const views = Object.keys(VIEWS) as Sheet['view'][];
  return {
    help: values.help ?? false,
    subjects: positionals.length > 0 ? positionals : Object.keys(VOCABULARY),
    avatar: values.avatar,
    overrides: values.overrides,
    idle: values.idle ?? false,
    views: (values.view ?? 'front').split(',').map((view) => oneOf('view', view, views)),
    shot: values.shot === undefined ? undefined : oneOf('shot', values.shot, SHOTS),
    only: values.only?.split(','),
    frames: Math.round(within('frames', values.frames ?? '18', 1, 1000)),
    from: within('from', values.from ?? '0', 0, DAY_SECONDS),
    to: values.to === undefined ? undefined : within('to', values.to, 0, DAY_SECONDS),
    columns: Math.round(within('columns', values.columns ?? '6', 1, 100)),
    rows: Math.round(within('rows', values.rows ?? '4', 1, 100)),
    cellPixels: Math.round(within('size', values.size ?? '256', 32, 2048)),
    output: values.output ?? 'sheets',
  };
}
