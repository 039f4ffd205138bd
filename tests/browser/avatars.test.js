// From a message, through the daemon and the library, to the mesh that three.js draws.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { inProject, patient, serveStill, sharedAvatar, useBrowser, withAvatars } from './support.js';

// A chin is a few centimetres across, and a fingertip's pad is half a centimetre from its end.
const ON_CHIN_METRES = 0.025;
const ON_SKIN_METRES = 0.01;
const LEAST_WHITE_PIXELS = 100;
const MOST_WHITE_LEFT = 0.1;

const AVATARS = [
  { parts: ['chin', 'lids'] },
  { file: 'brunette.glb', parts: ['chin', 'lids'] },
  { file: 'valid-casual.glb', parts: ['chin', 'lids'] },
  { file: 'godette.vrm', parts: ['chin', 'lids'] },
  { file: 'banana.vrm', parts: ['lids'] },
];

const millimetres = (metres) => `${(metres * 1000).toFixed(1)} mm`;

const CHECKS = {
  async chin(context, call) {
    const { fromChin, fromSkin } = await call('touch', 'CHIN');
    const figures = `tip ${millimetres(fromChin)} from the chin, ${millimetres(fromSkin)} from the skin`;
    context.diagnostic(figures);
    assert.ok(fromChin < ON_CHIN_METRES && fromSkin < ON_SKIN_METRES, figures);
    assert.ok((await call('touch', 'NOSE')).fromChin > ON_CHIN_METRES, 'the nose passes for the chin');
  },
  async lids(context, call) {
    for (const { open, shut } of await call('shutEyes')) {
      const figures = `white of the eye: ${open} pixels open, ${shut} shut`;
      context.diagnostic(figures);
      assert.ok(open > LEAST_WHITE_PIXELS && shut < open * MOST_WHITE_LEFT, figures);
    }
  },
};

describe('the rendered model', () => {
  const open = useBrowser();

  /** Returns a function that calls one of probe.js's in the page. */
  async function openProbe(context, file) {
    const daemon = await serveStill(context, file ? ['--avatar', file] : []);
    const path = inProject('tests/browser/probe.js');
    const prepare = (page) => page.route('**/probe.js', (route) => route.fulfill({ path }));
    // Any document of the daemon's will do.
    const page = await open(context, daemon, '/licences.txt', { prepare });
    return (...call) =>
      page.evaluate(async ([name, value]) => (await import('/probe.js'))[name](value), call);
  }

  for (const { file, parts } of AVATARS) {
    for (const part of parts) {
      const claim = { chin: 'the fingertip reaches the chin', lids: 'the lids close' }[part];
      it(`${file ?? 'built-in'}: ${claim}`, file ? withAvatars : patient, async (context) => {
        const call = await openProbe(context, file && sharedAvatar(file));
        await call('showAvatar');
        await CHECKS[part](context, call);
      });
    }
  }

  it('a model that the user loaded is driven too', patient, async (context) => {
    const call = await openProbe(context);
    await call('driveFile', '/character.glb');
    await CHECKS.chin(context, call);
  });

  it('a model that is not the avatar is refused', withAvatars, async (context) => {
    const call = await openProbe(context, sharedAvatar('brunette.glb'));
    await assert.rejects(call('driveFile', '/character.glb'), /the character wears "brunette"/);
  });
});
