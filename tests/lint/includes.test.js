// The check of includes, on small trees that each have one fault or none.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { inProject, scratch } from '../e2e/support.js';

/** Checks a tree in which each file includes the one header that `includes` gives it. */
function check(context, includes) {
  const root = scratch(context, 'tree');
  for (const [path, header] of Object.entries(includes)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `#include "${header}"\n`);
  }
  const { status, stdout } = spawnSync(process.execPath, [inProject('tests/lint/includes.js'), root], { encoding: 'utf8' });
  return [status, stdout];
}

test('includes that point one way pass', (context) => {
  const tree = { 'cli/a.c': 'server/b.h', 'server/b.c': 'libbml.h', 'realizer/c.c': 'bml/d.h', 'bml/d.h': 'base/e.h' };
  assert.deepEqual(check(context, tree), [0, '']);
});

test('a cycle of modules fails, even when no header includes another', (context) => {
  assert.deepEqual(check(context, { 'bml/a.c': 'bml/b.h', 'bml/b.c': 'bml/a.h' }),
    [1, 'cycle of files: bml/a.c includes bml/b.h, bml/b.c includes bml/a.h\n']);
});

test('a cycle of folders fails, even when their modules have none', (context) => {
  assert.deepEqual(check(context, { 'bml/x/a.c': 'bml/y/b.h', 'bml/y/c.c': 'bml/x/d.h' }),
    [1, 'cycle of folders: bml/x/a.c includes bml/y/b.h, bml/y/c.c includes bml/x/d.h\n']);
});

for (const [path, header] of [['server/a.c', 'bml/b.h'], ['bml/a.c', 'realizer/b.h'], ['base/a.c', 'bml/b.h']]) {
  test(`${path} may not include ${header}`, (context) => {
    assert.deepEqual(check(context, { [path]: header }), [1, `not allowed: ${path} includes ${header}\n`]);
  });
}
