// Plays speech through `render`, where every arrival has an exact time.
import assert from 'node:assert/strict';
import { heardIn } from './sound.js';
import { render } from './support.js';

export const FPS = 50;
export const LISTEN = { type: 'subscribe', audio: true };

export function play(messages, ...flags) {
  const result = render([LISTEN, ...messages].map((message) => JSON.stringify(message)).join('\n'), '--no-idle', '--fps', `${FPS}`, ...flags);
  const frames = result.ofType('frame');
  const progress = result.ofType('progress');
  return {
    ...result,
    frames,
    sound: heardIn(result.lines),
    at: (time) => frames.find(({ seq }) => seq === Math.round(time * FPS)),
    timeOf: (name, block) => progress.find(({ id, sync }) => sync === name && (!block || id === block))?.t,
    ending: (block) => progress.find(({ id, sync }) => sync === 'end' && (!block || id === block)),
    points: progress.filter(({ sync }) => sync.startsWith('line:')).map(({ sync }) => sync.slice('line:'.length)),
    complaints: result.lines.flatMap(({ warnings, errors }) => warnings ?? errors ?? []),
  };
}

export const near = (actual, expected, within = 1e-4) => assert.ok(Math.abs(actual - expected) < within, `${actual} is not ${expected}`);

/** The [start, end] of each silence between `audio` messages. */
export function gapsIn(messages) {
  const sounds = messages.filter(({ type }) => type === 'audio');
  const endOf = ({ t, pcm, sampleRate }) => t + Buffer.byteLength(pcm, 'base64') / 2 / sampleRate;
  return sounds.slice(1).map(({ t }, index) => [endOf(sounds[index]), t]).filter(([start, end]) => end - start > 0.001);
}

/** The items of a string or a buffer, in pieces of 1 to `longest`. `below` is from `seeded`. */
export function cutAnywhere(whole, longest, below) {
  const items = typeof whole === 'string' ? [...whole] : whole;
  const pieces = [];
  for (let start = 0, end; start < items.length; start = end) {
    end = start + 1 + below(longest);
    pieces.push(typeof whole === 'string' ? items.slice(start, end).join('') : items.subarray(start, end));
  }
  return pieces;
}
