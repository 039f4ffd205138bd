// Speeches with timed words, and what the planner makes of them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { seeded } from './models.js';
import { inProject, jsonLines, run } from './support.js';

const round = (seconds) => Math.round(seconds * 1000) / 1000;

/** Times the words at an ordinary pace, with a pause after each comma and each sentence. */
export function timed(text, start = 0.9) {
  let time = start;
  return text.split(' ').map((value) => {
    const length = /\p{L}|\d/u.test(value) ? 0.12 + 0.04 * value.length : 0;
    const word = { value, start: round(time), end: round(time + length) };
    time += length + (/[.?!]$/.test(value) ? 0.65 : value.endsWith(',') ? 0.25 : 0);
    return word;
  });
}

export const speech = (text, more = {}) => ({ type: 'speech', expressivity: 1, words: timed(text), ...more });

const RULES = JSON.parse(readFileSync(inProject('conversation/english.json'), 'utf8')).rules;
const PLAIN = 'the of a to and harbour lantern seven-league garden travelled morning keeper letter river opened carried stone'.split(' ');

/** About that many seconds of random sentences, in which every built-in rule comes up. */
export function chatter(seconds, seed) {
  const random = seeded(seed * 7919 + 1);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const lists = Object.values(RULES).map(({ words = [] }) => words.filter((word) => /^[a-z' ]+$/.test(word))).filter(({ length }) => length);
  const word = () => pick(random() < 0.25 ? pick(lists) : PLAIN) + (random() < 0.1 ? ',' : '');
  const sentence = () => `${Array.from({ length: 3 + Math.floor(random() * 14) }, word).join(' ')} ${pick(PLAIN)}${pick('...?!')}`;
  return timed(Array.from({ length: Math.ceil(seconds) }, sentence).join(' ')).filter(({ end }) => end <= seconds);
}

export const linesOf = (messages) => [messages].flat().map((message) => JSON.stringify(message)).join('\n');

/** The messages that `bmld plan` prints. */
export function plan(messages, ...flags) {
  const { status, stdout, stderr } = run(['plan', ...flags, '-'], linesOf(messages));
  assert.deepEqual([status, stderr], [0, '']);
  return jsonLines(stdout);
}

/** The behaviours that the planner adds to one message. */
export function planned(message, ...flags) {
  const [printed] = plan([message], ...flags);
  return [printed.data ?? printed].flat().filter(({ priority }) => priority === 'LOW');
}

const isRest = ({ lexeme }) => RULES.rest.oneHand.includes(lexeme) || RULES.drop.oneHand.includes(lexeme);
export const isPulse = ({ lexeme }) => RULES.pulse.oneHand.includes(lexeme);

/** The hands' strokes in order of time, with the two hands of one gesture as one. */
export const strokesOf = (behaviours) => behaviours
  .filter((behaviour) => behaviour.type === 'gesture' && behaviour.lexeme && !isRest(behaviour))
  .filter((stroke, index, all) => !(Math.abs(stroke.stroke - all[index - 1]?.stroke) < 0.05));
