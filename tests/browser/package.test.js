// The client library as its users get it: packed, installed, imported and type-checked.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { inProject, patient, serveStill } from './support.js';

const SENDER = `
  import { BmldError, connect } from 'bmld-client';
  import WebSocket from 'ws';
  const character = connect(process.argv[2], { WebSocket, fps: 0 });
  const { interrupted } = await character.perform({ type: 'blink', end: 0.1 }).ended;
  const error = await character.stop('nothing').catch((reason) => reason);
  console.log(interrupted, error instanceof BmldError);
  character.close();`;

const WITHOUT_THREE = `
  import { type Ending, connect } from 'bmld-client';
  export const ending: Ending = await connect().perform([{ type: 'head', lexeme: 'NOD' }]).ended;
  // @ts-expect-error: there is no such event
  connect().on('typo', () => {});`;

describe('the packed library', patient, () => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'bmld-client-'));

  function run(command, ...args) {
    const { status, stdout, stderr } = spawnSync(command, args, { cwd: folder, encoding: 'utf8' });
    assert.equal(status, 0, stdout + stderr);
    return stdout.trim();
  }

  function provide(...packages) {
    for (const name of packages) {
      fs.symlinkSync(inProject(`node_modules/${name}`), join(folder, 'node_modules', name));
    }
  }

  function typeCheck(source, ...flags) {
    fs.writeFileSync(join(folder, 'use.mts'), source);
    const strictly = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022'];
    run(inProject('node_modules/.bin/tsc'), ...strictly, ...flags, 'use.mts');
  }

  before(() => {
    fs.writeFileSync(join(folder, 'package.json'), '{}');
    const tarball = run('npm', 'pack', '--silent', inProject('web'));
    run('npm', 'install', '--offline', '--no-audit', '--no-fund', `./${tarball}`);
  });
  after(() => fs.rmSync(folder, { recursive: true }));

  it('works in Node without three.js, and lets the process end', async (context) => {
    assert.ok(!fs.existsSync(join(folder, 'node_modules/three')));
    provide('ws');
    fs.writeFileSync(join(folder, 'send.mjs'), SENDER);
    assert.equal(run(process.execPath, 'send.mjs', (await serveStill(context)).url), 'false true');
  });

  it('has types that need nothing else', () => typeCheck(WITHOUT_THREE, '--lib', 'es2022'));

  it("has types that fit three.js, as its README's first example shows", () => {
    fs.mkdirSync(join(folder, 'node_modules/@types'));
    provide('three', '@types/three');
    const readme = fs.readFileSync(join(folder, 'node_modules/bmld-client/README.md'), 'utf8');
    const context = `
      import type * as THREE from 'three';
      import { drive, showFace } from 'bmld-client';
      declare const scene: THREE.Scene, camera: THREE.Camera, renderer: THREE.WebGLRenderer;
      showFace(connect(), document.body, 'pig').on('ready', ({ layers }) => layers[0].pivot);
      export const clips = drive(connect(), await new GLTFLoader().loadAsync('')).model?.animations;`;
    typeCheck(`${/```js\n([^]*?)```/.exec(readme)[1]}${context}`, '--skipLibCheck');
  });
});
