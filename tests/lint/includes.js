// Checks that the C code's includes point one way, as docs/architecture.md draws them.
// Usage: node tests/lint/includes.js [FOLDER]. It prints each fault, and exits 1 if there is one.
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** The other folders that each may include. All may include libbml.h, which includes nothing. */
const allowed = {
  base: [],
  bml: ['base', 'gestures', 'conversation'],
  realizer: ['base', 'bml'],
  server: ['base'],
  cli: ['base', 'server', 'faces'],
  bench: ['base'],
  examples: [],
};

const root = process.argv[2] ?? '.';

function sourcesIn(path) {
  if (statSync(join(root, path)).isDirectory()) {
    return readdirSync(join(root, path)).flatMap((name) => sourcesIn(`${path}/${name}`));
  }
  return /\.[ch]$/.test(path) ? [path] : [];
}

const includes = Object.keys(allowed)
  .filter((folder) => existsSync(join(root, folder)))
  .flatMap(sourcesIn)
  .flatMap((from) =>
    [...readFileSync(join(root, from), 'utf8').matchAll(/^#\s*include\s*"(.+)"/gm)].map(([, to]) => ({ from, to })),
  )
  .filter(({ to }) => to !== 'libbml.h');

const topFolder = (path) => path.split('/')[0];
const forbidden = includes.filter(({ from, to }) => ![topFolder(from), ...allowed[topFolder(from)]].includes(topFolder(to)));

/** A .c file and its header are one module. */
const modulesOf = ({ from, to }) => [from, to].map((path) => path.replace(/\.[ch]$/, ''));

/** The folders at which two paths part. A folder's own files count as one more of its subfolders. */
function foldersOf({ from, to }) {
  const steps = [from, to].map((path) => [...path.split('/').slice(0, -1), '*']);
  const parting = steps[0].findIndex((step, i) => step !== steps[1][i]);
  return steps.map((path) => path.slice(0, parting + 1).join('/'));
}

/** Cycles in the graph whose edges `endsOf` gives, each as a list of includes. */
function findCycles(endsOf) {
  const graph = new Map();
  for (const include of includes) {
    const [from, to] = endsOf(include);
    if (from !== to) graph.set(from, (graph.get(from) ?? new Map()).set(to, include));
  }
  const cycles = [];
  const finished = new Set();
  function visit(node, path) {
    const start = path.findIndex((step) => step.node === node);
    if (start >= 0) cycles.push(path.slice(start).map((step) => step.include));
    if (start >= 0 || finished.has(node)) return;
    for (const [next, include] of graph.get(node) ?? []) visit(next, [...path, { node, include }]);
    finished.add(node);
  }
  for (const node of graph.keys()) visit(node, []);
  return cycles;
}

const describe = ({ from, to }) => `${from} includes ${to}`;
const faults = [
  ...forbidden.map((include) => `not allowed: ${describe(include)}`),
  ...findCycles(modulesOf).map((cycle) => `cycle of files: ${cycle.map(describe).join(', ')}`),
  ...findCycles(foldersOf).map((cycle) => `cycle of folders: ${cycle.map(describe).join(', ')}`),
];
for (const fault of faults) console.log(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
