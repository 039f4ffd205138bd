// What the daemon does for pages that are slow, lose their connection, or are opened by many people.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { avatarPath } from '../../fixtures/avatars.js';
import { isFrame, patient, render, serve } from '../support.js';

const AVATARS = ['--avatar', avatarPath('bare.vrm'), '--avatar', avatarPath('turned.vrm')];

test("a rig's rest is the frame of a character that does nothing", () => {
  for (const flags of [[], AVATARS, ['--face', 'emoji'], ['--face', 'pig']]) {
    const { ofType } = render([], '--no-idle', '--duration', '0', ...flags);
    assert.deepEqual({ type: 'frame', seq: 0, t: 0, ...ofType('rig')[0].rest }, ofType('frame')[0]);
  }
});

test('an avatar with unlessChosen gives way to a choice, even of the one that is worn', () => {
  const wear = (name, unlessChosen) => JSON.stringify({ type: 'avatar', name, unlessChosen });
  const messages = [wear('builtin', true), wear('turned', true), wear('turned'), wear('builtin', true), wear('bare')];
  const worn = render(messages.join('\n'), ...AVATARS).ofType('rig').map(({ avatar }) => avatar.name);
  assert.deepEqual(worn.slice(-5), ['builtin', 'turned', 'turned', 'turned', 'bare']);
});

test('audio goes on for 3.5 s after frames have paused for want of an ack', patient, async (t) => {
  const daemon = await serve(t);
  const [slow, clock] = [await daemon.connect(), await daemon.connect()];
  await clock.ask({ type: 'speech', sampleRate: 8000, audio: Buffer.alloc(2 * 8000 * 120).toString('base64') });
  await slow.ask({ type: 'subscribe', audio: true, ack: true, fps: 10 });
  const { t: start } = await slow.first(isFrame);
  await clock.ask({ type: 'subscribe', fps: 10 });
  await clock.first((message) => isFrame(message) && message.t > start + 5);
  const held = await slow.drain();
  const [lastFrame, lastSlice] = ['frame', 'audio'].map((wanted) => held.findLast(({ type }) => type === wanted));
  const overrun = lastSlice.t - (lastFrame?.t ?? start);
  assert.ok(overrun > 3.5 && overrun <= 3.6, `${overrun} s`);
});
