// Makes the built-in character: `node main.mjs OUT.glb`, with the daemon's `rig` message on standard input.
import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { hands } from './body/hands.js';
import { shoes } from './body/shoes.js';
import { top } from './body/top.js';
import { trousers } from './body/trousers.js';
import { face } from './face/face.js';
import { hair } from './face/hair.js';
import { writeGlb } from './gltf/document.js';
import { parseRig } from './rig.js';

const paths = process.argv.slice(2);
if (paths.length !== 1) {
  console.error('usage: node main.mjs OUT.glb < RIG_MESSAGE');
  process.exit(2);
}

const rig = parseRig(await text(process.stdin));
const parts = [face, hair, hands, top, trousers, shoes].flatMap((model) => model(rig));
const missing = rig.weights.filter((name) => !parts.some(({ shapes }) => shapes?.[name]));
if (missing.length > 0) throw new Error(`the character has no shape for ${missing.join(', ')}`);
writeFileSync(paths[0], writeGlb(rig, parts));
