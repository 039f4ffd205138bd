// The forms that a model comes in, and the ways in which it can be broken.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Model, TOUCH_CHIN, findings, folder, save, seeded, turn } from '../models.js';
import { render, run, serve } from '../support.js';

const expected = findings(new Model().save());

const PNG = Buffer.from('\x89PNG\r\n\x1a\npixels', 'latin1');

function asGltf(uri) {
  const model = new Model();
  model.json.buffers[0].uri = uri ?? `data:application/octet-stream;base64,${model.binary.toString('base64')}`;
  return model;
}

test('a glTF gives the same as its GLB, with its buffer inside it or beside it', () => {
  assert.deepEqual(findings(save('inside.gltf', `\ufeff${JSON.stringify(asGltf().json, null, 2)}\r\n`)), expected);
  mkdirSync(join(folder, 'my data'), { recursive: true });
  save('my data/a.bin', new Model().binary);
  for (const uri of ['my%20data/a.bin', './my data/a.bin', 'my data\\a.bin']) {
    assert.deepEqual(findings(save('beside.gltf', asGltf(uri).json)), expected, uri);
  }
});

test('the daemon serves the files that a glTF names, and no others', async (context) => {
  const model = asGltf('b%201.bin');
  model.json.images = [{ uri: 'skin.png' }, { uri: 'lost.png' }, { uri: '../skin.png' }];
  save('b 1.bin', model.binary);
  save('skin.png', PNG);
  save('private.txt', 'secret');
  const daemon = await serve(context, ['--avatar', save('Zoë #1.gltf', model.json)]);
  const { avatar } = await (await daemon.connect()).ask({ type: 'subscribe' });
  const base = new URL(avatar.url, daemon.url.replace('ws:', 'http:'));
  const get = (path) => fetch(new URL(path, base));
  assert.equal(avatar.name, 'Zoë #1');
  assert.deepEqual(await (await get('')).json(), model.json);
  assert.ok(model.binary.equals(Buffer.from(await (await get('b%201.bin')).arrayBuffer())));
  assert.equal((await get('skin.png')).headers.get('content-type'), 'image/png');
  assert.equal((await get('private.txt')).status, 404);
  await daemon.errors.until(/images\/1\/uri: "lost.png" cannot be read.*\n.*images\/2\/uri: .*outside the model's folder/);
});

test('a model cannot make the daemon serve files that are not its own', async (context) => {
  mkdirSync(join(folder, 'own/.git'), { recursive: true });
  const images = { 'a.png': PNG, 'a+b c.jpg': '\xff\xd8\xff\xe0', 'a.webp': 'RIFF1234WEBPVP8L', 'a.ktx2': '\xabKTX 20\xbb\r\n',
    'a.avif': '1234ftypavif' };
  const others = { '.env': PNG, '.git/b.png': PNG, 'notes.png': 'secret' };
  for (const [name, bytes] of Object.entries({ ...images, ...others })) save(`own/${name}`, Buffer.from(bytes, 'latin1'));
  const links = { 'out.png': save('own-neighbour.png', PNG), 'hidden.png': '.env', 'up': '..', 'in.png': 'a.png' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, 'own', name));
  const served = [...Object.keys(images), 'in.png'];
  const refused = [...Object.keys(others), 'out.png', 'hidden.png', 'up/own-neighbour.png'];
  const model = asGltf('a.bin');
  model.json.images = [...served, ...refused].map((uri) => ({ uri }));
  save('own/a.bin', Buffer.concat([model.binary, Buffer.from('secret')]));

  const daemon = await serve(context, ['--avatar', save('own/m.gltf', model.json)]);
  const get = (name) => fetch(`${daemon.url.replace('ws:', 'http:')}/avatars/m/${name}`);
  for (const name of served) assert.equal((await get(name)).status, 200, name);
  for (const name of refused) assert.equal((await get(name)).status, 404, name);
  assert.equal((await (await get('a.bin')).arrayBuffer()).byteLength, model.json.buffers[0].byteLength);
  await daemon.errors.until(/".env" is hidden[^]*"notes.png" is not a PNG[^]*"out.png" cannot be read.*link/);
});

const changed = (change) => {
  const model = new Model();
  change(model.json, model);
  return model.glb();
};
const positions = (json) => json.accessors[json.meshes[0].primitives[0].attributes.POSITION];
const JUNK = Object.fromEntries(Array.from({ length: 300 }, (_, number) => [`k${number}`, 0]));
const whole = new Model().glb();

for (const [fault, content, message] of [
  ['is empty', '', /an empty file/],
  ['is a picture', Buffer.from([0x89, 0x50, 0x4e, 0x47]), /not a GLB, glTF or VRM/],
  ['is an FBX', 'Kaydara FBX Binary  \0', /FBX file; convert it/],
  ['is a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
  ['is a web page', '\n<!DOCTYPE html>', /web page/],
  ['is UTF-16', Buffer.from('\ufeff{}', 'utf16le'), /UTF-16/],
  ['is other JSON', '{"type":"behaviours"}', /not glTF/],
  ['is glTF 1', '{"asset":{"version":"1.0"}}', /glTF 1\.0; export it as glTF 2\.0/],
  ['ends in its header', whole.subarray(0, 8), /truncated/],
  ['ends early', whole.subarray(0, 100_000), new RegExp(`truncated: it has 100000 of its ${whole.length} bytes`)],
  ['is a glTF that ends early', JSON.stringify(asGltf('a.bin').json).slice(0, 5000), /not JSON at line 1/],
  ['lacks its buffer', asGltf('gone.bin').json, /\/buffers\/0\/uri: "gone.bin" cannot be read/],
  ['has a short buffer', asGltf('data:;base64,AAAA').json, /\/buffers\/0: the buffer is truncated: it has 3 of/],
  ...['../a.bin', 'a/%2e%2e/%2e%2e/a.bin', join(folder, 'a.bin'), 'file:a.bin'].map((uri, number) =>
    [`names a buffer outside its folder (${number + 1})`, asGltf(uri).json, /outside the model's folder/]),
  ['names a hidden buffer', asGltf('.env').json, /\/buffers\/0\/uri: ".env" is hidden/],
  ['has a loop of nodes', changed((json, model) => (model.node('jaw').children = [0])), /node 0 has two parents, or is its own ancestor/],
  ['has a child that is not there', changed((json) => json.nodes[0].children.push(1e6)), /\/nodes\/0\/children: /],
  ['has a rotation of three numbers', changed((json) => (json.nodes[3].rotation = [0, 0, 1])), /\/nodes\/3\/rotation: expected 4 numbers/],
  ['is nested without end', changed((json, model) => Array.from({ length: 600 }, () => model.wrap({}))), /past the limit of 500/],
  ['has an object of endless keys', changed((json) => Object.assign(json.accessors[2], JUNK)), /\/accessors\/2: .*limit of 256 keys/],
  ['has an accessor past its view', changed((json) => (positions(json).count *= 9)), /\/accessors\/\d+: .*do not fit/],
  ['has a view past its buffer', changed((json) => (json.bufferViews[positions(json).bufferView].byteOffset = 2 ** 40)), /\/bufferViews\/\d+: .*outside its buffer/],
  ['has triangles with no vertices', changed((json) => (positions(json).count = 3)), /\/meshes\/0\/primitives\/0\/indices: /],
  ['has damaged meshopt data', changed((json) => (json.bufferViews[positions(json).bufferView].extensions = {
    EXT_meshopt_compression: { buffer: 0, byteLength: 99, byteStride: 7, count: 5, mode: 'ATTRIBUTES' },
  })), /meshopt data is damaged/],
  ['is a teapot', new Model().removeBones(/./).renameShapes(() => 'steam').glb(), /not a humanoid: .*--overrides/],
  ['stands on four feet', new Model().pose('spine', turn([1, 0, 0], 85)).glb(), /not a humanoid: .*four feet/],
  ['has an arm a mile long', changed((json, model) => (model.node('leftHand').translation = [1600, 0, 0])), /not the proportions of a body/],
]) {
  test(`a file that ${fault} is refused, with the cause`, () => {
    const { status, stdout, stderr } = run(['rig', save('broken.glb', content)]);
    assert.match(stderr, /^\S*broken\.glb: error: [^\n]*\n$/);
    assert.match(stderr, message);
    assert.deepEqual([status, stdout], [1, '']);
  });
}

test("extras and the file's extensions may have any number of keys", () => {
  const roomy = changed((json) => (json.nodes[0].extras = json.extensions = JUNK));
  assert.deepEqual(findings(save('roomy.glb', roomy)), expected);
});

test('serve and render do not start with an avatar that they cannot use', () => {
  for (const command of [['serve', '--port', '0'], ['render', '-']]) {
    assert.match(run([...command, '--avatar', join(folder, 'none.glb')], '[]').stderr, /cannot read .*none\.glb: No such file/);
    const { status, stdout } = run([...command, '--avatar', save('empty.glb', '')], '[]');
    assert.deepEqual([status, stdout], [1, '']);
  }
});

test('a few bytes that ask for gigabytes of mesh get an estimate and a warning', () => {
  const greedy = changed((json) => Object.assign(positions(json), { count: 2e9, bufferView: undefined }));
  assert.match(findings(save('greedy.glb', greedy)).warnings, /past the limit of about a million vertices/);
});

test("control characters in a model's names do not reach the terminal", () => {
  const model = new Model().renameShapes((name) => `\x1b[2J\n${name}`);
  model.node('head').name = '\x1b]0;x\x07 head';
  const { stdout } = run(['rig', model.save()]);
  assert.match(stdout, /\\u001b\]0;x\\u0007 head/);
  assert.ok(!stdout.includes('\x1b'));
});

function* places(value) {
  for (const [key, child] of Object.entries(value)) {
    yield [value, key];
    if (child && typeof child === 'object') yield* places(child);
  }
}

test('a model with values changed at random either plays or gets an error', () => {
  const strange = [null, -1, 0, 1, 2, 3, 0.5, 1e-30, 1e8, 2 ** 31, 1e300, '', 'head', [], {}, [0, 0, 0], [0, 0, 0, 0], true];
  const outcomes = new Set();
  for (let seed = 1; seed <= Number(process.env.MODELS ?? 25); seed++) {
    const random = seeded(seed * 104729);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const model = seed % 2 ? new Model() : new Model().asVrm({ aa: { from: 'jawOpen' } }, { type: 'expression' });
    const { nodes, skins, scenes, meshes, accessors, bufferViews, extensions = {} } = model.json;
    const parts = [nodes, nodes, { skins, scenes, extensions }, meshes.map(({ primitives }) => primitives[0].attributes),
      accessors.slice(0, 12), bufferViews.slice(0, 12)];
    for (let change = 0; change < 1 + (seed % 4); change++) {
      const [holder, key] = pick([...places(pick(parts))]);
      holder[key] = structuredClone(pick(strange));
    }
    const { status, stderr, ofType } = render(TOUCH_CHIN, '--avatar', model.save(), '--fps', '2');
    assert.ok(status === 0 ? ofType('frame').length > 0 : /: error: /.test(stderr), `seed ${seed}: ${stderr}`);
    for (const rotation of ofType('frame').flatMap(({ joints }) => Object.values(joints))) {
      assert.ok(Math.abs(Math.hypot(...rotation) - 1) < 0.002, `seed ${seed}: ${rotation}`);
    }
    outcomes.add(status);
  }
  assert.deepEqual(outcomes, new Set([0, 1]));
});
