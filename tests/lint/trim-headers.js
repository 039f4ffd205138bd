// Writes smaller copies of the system headers that cost clang-tidy the most. It runs every check over everything
// that a file includes, and only then drops the findings in system headers. The copies of cglm's and the SSE
// headers lack the inline functions that the project cannot reach. What remains is unchanged.
// Usage: node tests/lint/trim-headers.js OUTPUT_FOLDER CGLM_FOLDER CLANG_INCLUDE_FOLDER SOURCE_FILE...
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const FUNCTION = /^(?:CGLM_INLINE|static (?:inline|__inline))[^(;]*?(\w+)\s*\([^;{]*\{$[^]*?^\}$/gm;
const MACRO = /^#\s*define\s+(\w+)(?:.*\\\n)*.*/gm;

/** Without these types, glibc's math.h declares each function for three types instead of seven. */
const WITHOUT_FLOAT_N = `#include_next <bits/floatn.h>\n${['32', '64', '32X', '64X']
  .map((size) => `#undef __HAVE_FLOAT${size}\n#define __HAVE_FLOAT${size} 0\n`).join('')}`;

const [output, cglm, clang, ...sources] = process.argv.slice(2);
const read = (path) => readFileSync(path, 'utf8');
const wordsIn = (text) => text.match(/\w+/g) ?? [];

const headers = [
  ...readdirSync(cglm, { recursive: true }).map((name) => [join(cglm, name), join('cglm', name)]),
  ...['mmintrin.h', 'xmmintrin.h', 'emmintrin.h'].map((name) => [join(clang, name), name]),
].filter(([path]) => path.endsWith('.h') && existsSync(path)).map(([path, name]) => ({ name, text: read(path) }));

const definitions = new Map();
for (const { text } of headers) {
  for (const [definition, name] of [...text.matchAll(FUNCTION), ...text.matchAll(MACRO)]) {
    definitions.set(name, `${definitions.get(name) ?? ''} ${definition}`);
  }
}

// A set's iterator also visits the members that are added on the way.
const reached = new Set(sources.flatMap((path) => wordsIn(read(path))));
for (const name of reached) for (const word of wordsIn(definitions.get(name) ?? '')) reached.add(word);

for (const { name, text } of [...headers, { name: 'bits/floatn.h', text: WITHOUT_FLOAT_N }]) {
  mkdirSync(dirname(join(output, name)), { recursive: true });
  writeFileSync(join(output, name), text.replace(FUNCTION, (definition, called) => (reached.has(called) ? definition : '')));
}
