import { build } from 'esbuild';
import { inProject } from '../e2e/support.js';

/** A TypeScript file of the project and all that it imports, as one module's text. */
export async function bundle(path) {
  const options = { entryPoints: [inProject(path)], bundle: true, format: 'esm', write: false };
  return (await build(options)).outputFiles[0].text;
}

/** Imports a TypeScript file of the project. */
export async function importSource(path) {
  return import(`data:text/javascript;base64,${Buffer.from(await bundle(path)).toString('base64')}`);
}
