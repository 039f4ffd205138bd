// The built-in character as gltfpack compresses it, with textures from Basis Universal's encoder.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Model, folder, save } from '../e2e/models.js';
import { inBuild, inProject } from '../e2e/support.js';

const VERTEX_FORMAT_1 = 0xa1;
const GREEN_MATERIALS = { hair: 'green-etc1s.ktx2', cloth: 'green-uastc.ktx2' };

function make() {
  const packed = join(folder, 'packed.glb');
  const flags = ['-cz', '-kn', '-km', '-ke', '-i', inBuild('web/character.glb'), '-o', packed];
  execFileSync(inProject('node_modules/.bin/gltfpack'), flags);
  const model = new Model(packed);
  const { json } = model;
  const { byteOffset = 0 } = json.bufferViews[0].extensions.KHR_meshopt_compression;
  assert.equal(model.binary[byteOffset], VERTEX_FORMAT_1);

  [json.images, json.textures] = [[], []];
  for (const [name, uri] of Object.entries(GREEN_MATERIALS)) {
    save(uri, readFileSync(inProject(`tests/fixtures/${uri}`)));
    const source = json.images.push({ uri }) - 1;
    const index = json.textures.push({ extensions: { KHR_texture_basisu: { source } } }) - 1;
    // Without its texture the material is white.
    const glow = { emissiveTexture: { index }, emissiveFactor: [1, 1, 1] };
    Object.assign(json.materials.find((material) => material.name === name), glow);
  }
  for (const list of [json.extensionsUsed, json.extensionsRequired]) list.push('KHR_texture_basisu');
  return model.save('packed.glb');
}

let path;

/** The file's path. Its hair and its clothes are green. */
export const packedAvatar = () => (path ??= make());

/** The share of RGBA pixels that are plainly green. */
export function greenShare(colours) {
  const isGreen = (green, at) =>
    at % 4 === 1 && green > 1.5 * Math.max(colours[at - 1], colours[at + 1], 100);
  return colours.filter(isGreen).length / (colours.length / 4);
}
