// Writes smaller copies of the system headers that cost clang-tidy the most. It runs every check over everything
// that a file includes, and only then drops the findings in system headers. The copies lack the functions that
// the project cannot reach. What remains is unchanged, so the findings are the same.
// Usage: node tests/lint/trim-headers.js OUTPUT_FOLDER SOURCE_FILE...
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const HEADERS = [
  'cglm', 'mmintrin.h', 'xmmintrin.h', 'emmintrin.h', 'bits/mathcalls.h', 'bits/mathcalls-narrow.h',
  'stdio.h', 'stdlib.h', 'string.h', 'strings.h', 'time.h', 'unistd.h', 'pthread.h', 'netdb.h', 'uv.h',
  'check.h', // nothing is cut from it, but its macros call libc
];
/** Each matches a whole definition or declaration, and captures its function's name. */
const FUNCTIONS = [
  /^(?:CGLM_INLINE|static (?:inline|__inline))[^(;]*?(\w+)\s*\([^;{]*\{$[^]*?^\}$/gm,
  /^(?:extern|UV_EXTERN) (?![^(]*__REDIRECT)[\w\s*]*?(\w+) ?\((?!\*)[^;{#]*;$/gm,
  /^__MATHCALL\w* \((\w+),[^;#]*;$/gm,
];
const MACRO = /^#\s*define\s+(\w+)(?:.*\\\n)*.*/gm;

/** Without these types, glibc's math.h declares each function for three types instead of seven. */
const WITHOUT_FLOAT_N = `#include_next <bits/floatn.h>\n${['32', '64', '32X', '64X']
  .map((size) => `#undef __HAVE_FLOAT${size}\n#define __HAVE_FLOAT${size} 0\n`).join('')}`;

const [output, ...sources] = process.argv.slice(2);
const read = (path) => readFileSync(path, 'utf8');
const wordsIn = (text) => text.match(/\w+/g) ?? [];

/** The folders in which clang-tidy looks for system headers, in its order. */
function searchPath() {
  const flags = ['--checks=-*,misc-misplaced-const', '/dev/null', '--', '-xc', '-v'];
  const log = spawnSync('clang-tidy', flags, { encoding: 'utf8' }).stderr;
  return log.match(/<\.\.\.> search starts here:\n([^]*)\nEnd of search list/)[1].split('\n').map((line) => line.trim());
}

const folders = searchPath();
const headers = HEADERS.flatMap((name) => {
  const folder = folders.find((each) => existsSync(join(each, name)));
  if (!folder) return [];
  const names = name.endsWith('.h') ? [name] : readdirSync(join(folder, name), { recursive: true }).map((inner) => join(name, inner));
  return names.filter((each) => each.endsWith('.h')).map((each) => ({ name: each, text: read(join(folder, each)) }));
});

const definitions = new Map();
for (const { text } of headers) {
  for (const [definition, name] of [...FUNCTIONS, MACRO].flatMap((pattern) => [...text.matchAll(pattern)])) {
    definitions.set(name, `${definitions.get(name) ?? ''} ${definition}`);
  }
}

// A set's iterator also visits the members that are added on the way.
const reached = new Set(sources.flatMap((path) => wordsIn(read(path))));
for (const name of reached) for (const word of wordsIn(definitions.get(name) ?? '')) reached.add(word);

// One line of mathcalls.h declares a function for every type: `sin` stands for `sinf` and `sinl` too.
const keepIfReached = (definition, name) => (['', 'f', 'l'].some((suffix) => reached.has(name + suffix)) ? definition : '');
for (const { name, text } of [...headers, { name: 'bits/floatn.h', text: WITHOUT_FLOAT_N }]) {
  mkdirSync(dirname(join(output, name)), { recursive: true });
  writeFileSync(join(output, name), FUNCTIONS.reduce((kept, pattern) => kept.replace(pattern, keepIfReached), text));
}
