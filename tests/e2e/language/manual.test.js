// The man page against --help.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inProject, run } from '../support.js';

const manual = readFileSync(inProject('deploy/bmld.1'), 'utf8').replaceAll('\\-', '-');
const entries = manual.split('\n.TP\n').slice(1);
const help = run(['--help']).stdout;
const optionIn = (text) => text.split('\n')[0].match(/--[a-z-]+/)?.[0];
const options = help.split('\n').filter((line) => /^ +-/.test(line));

test('the man page has an entry for every command and option, and for no other option', () => {
  assert.deepEqual(entries.map(optionIn).filter(Boolean).sort(), options.map(optionIn).sort());
  for (const [, command] of help.matchAll(/^ {2}bmld (\w+)/gm)) {
    assert.ok(entries.some((entry) => entry.startsWith(`.B ${command}\n`)), command);
  }
});

test('the man page gives the same numbers for defaults', () => {
  for (const line of options) {
    const entry = entries.find((text) => optionIn(text) === optionIn(line));
    assert.equal(entry.match(/\([\d.]+\)/)?.[0], line.match(/\([\d.]+\)/)?.[0], line);
  }
});
