// From a message, through the daemon and the library, to the mesh that three.js draws.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { greenShare, packedAvatar } from './packed-avatar.js';
import {
  avatarPath, captureUntil, needsAvatars, openModule, patient, serveStill, useBrowser,
  chromiumOnly,
} from './support.js';

// The finger's furthest vertex is not quite the one that touches.
const ON_SKIN_METRES = 0.01;
const LEAST_EYE_PIXELS = 100;
const MOST_EYE_LEFT = 0.1;

// `chinMetres` is how far the chin reaches from its corner. Of the other shared avatars, banana.vrm has no
// chin and wears sunglasses, and minimal.vrm has no fingers and no face shapes.
const HUMAN = { chinMetres: 0.025, eyeColour: 'white' };
// Each takes ten seconds to draw, so scripts/test-heavy has other people's.
const AVATARS = [
  HUMAN,
  { file: 'posed.glb', ...HUMAN },
  { file: 'turned.vrm', ...HUMAN },
  { file: 'brunette.glb', ...HUMAN },
  { file: 'valid-casual.glb', ...HUMAN },
  { file: 'godette.vrm', chinMetres: 0.035, eyeColour: 'green' },
].slice(0, process.env.ALL_AVATARS ? undefined : 3);

const millimetres = (metres) => `${(metres * 1000).toFixed(1)} mm`;

async function checkChin(context, call, { chinMetres }) {
  const { fromChin, fromSkin } = await call('touch', 'CHIN');
  const mouth = (await call('touch', 'MOUTH')).fromChin;
  const [chin, skin, control] = [fromChin, fromSkin, mouth].map(millimetres);
  const figures = `tip ${chin} from the chin and ${skin} from the skin; at the mouth, ${control}`;
  context.diagnostic(figures);
  assert.ok(fromChin < chinMetres && fromSkin < ON_SKIN_METRES, figures);
  assert.ok(mouth > chinMetres, 'the mouth passes for the chin');
}

async function checkLids(context, call, { eyeColour }) {
  for (const { open, shut } of await call('shutEyes', eyeColour)) {
    const figures = `${eyeColour} of the eye: ${open} pixels open, ${shut} shut`;
    context.diagnostic(figures);
    assert.ok(open > LEAST_EYE_PIXELS && shut < open * MOST_EYE_LEFT, figures);
  }
}

const CHECKS = { 'the fingertip reaches the chin': checkChin, 'the lids close': checkLids };

describe('the rendered model', () => {
  const open = useBrowser();

  /** Returns a function that calls one of probe.js's in the page. */
  async function openProbe(context, file) {
    const daemon = await serveStill(context, file ? ['--avatar', file] : []);
    return openModule(open, context, daemon, 'probe.js');
  }

  for (const { file, ...body } of AVATARS) {
    for (const [claim, check] of Object.entries(CHECKS)) {
      const options = { ...patient, ...(file && needsAvatars(file)) };
      it(`${file ?? 'built-in'}: ${claim}`, options, async (context) => {
        const call = await openProbe(context, file && avatarPath(file));
        await call('showAvatar');
        await check(context, call, body);
      });
    }
  }

  it('a model that the user loaded is driven too', patient, async (context) => {
    const call = await openProbe(context);
    await call('driveFile', '/character.glb');
    await checkChin(context, call, HUMAN);
  });

  for (const path of ['/?bare', '/page.html']) {
    it(`${path} draws an avatar with KTX2 textures and KHR_meshopt_compression`, patient, async (context) => {
      const daemon = await serveStill(context, ['--avatar', packedAvatar()]);
      const page = await open(context, daemon, path, { viewport: { width: 240, height: 300 } });
      // The hair is in the top quarter, and the clothes in the lower half.
      const isGreen = (colours) => greenShare(colours) > 0.01;
      const parts = (colours) => [colours.slice(0, colours.length / 4), colours.slice(colours.length / 2)];
      await captureUntil(page, 'canvas', ({ colours }) => parts(colours).every(isGreen));
    });
  }

  const counted = chromiumOnly('Firefox reports a whole file as transferred after a 304');
  it('a reload fetches the model and the scripts from the cache', counted, async (context) => {
    const daemon = await serveStill(context);
    const page = await open(context, daemon, '/?bare', { viewport: { width: 64, height: 64 } });
    const bytesFetched = async () => {
      await page.waitForFunction(() => performance.getEntriesByName(`${origin}/character.glb`).length > 0);
      const sizes = await page.evaluate(() => performance.getEntries().map((each) => each.transferSize ?? 0));
      return sizes.reduce((sum, size) => sum + size);
    };
    const first = await bytesFetched();
    await page.reload();
    const second = await bytesFetched();
    context.diagnostic(`${first} bytes, and then ${second}`);
    assert.ok(second < first / 100);
  });

  it('a model that is not the avatar is refused', patient, async (context) => {
    const call = await openProbe(context, avatarPath('posed.glb'));
    await assert.rejects(call('driveFile', '/character.glb'), /the character wears "posed"/);
  });
});
