// Sound and lips on virtual clocks. The test signal's phase tells which instant of it is being output.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './source.js';

const { Mixer } = await importSource('web/src/voice/mixer.ts');
const { JitterBuffer } = await importSource('web/src/jitter-buffer.ts');
const { poseBetween } = await importSource('web/src/pose.ts');

const SLICE_SECONDS = 0.04;
const BUFFER_SECONDS = 0.1;
const TURN = 2 * Math.PI;

function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** The slices of `sound`, a function of the character's time, as the daemon would send them. */
function slicesOf(sound, { handle = 1, from = 0, seconds, sampleRate }) {
  const length = Math.round(SLICE_SECONDS * sampleRate);
  return Array.from({ length: Math.round(seconds / SLICE_SECONDS) }, (_, index) => {
    const t = from + (index * length) / sampleRate;
    const samples = new Float32Array(length).map((__, sample) => sound(t + sample / sampleRate));
    return { handle, t: Number(t.toFixed(6)), sampleRate, samples };
  });
}

/** A device that adds up grains. One that is handed over too late fails the test. */
function openDevice(deviceRate, seconds, bufferSeconds = BUFFER_SECONDS) {
  const mixer = new Mixer(deviceRate, bufferSeconds);
  const output = new Float32Array(Math.ceil(deviceRate * (seconds + 3)));
  const play = (slice, now) => {
    const grain = mixer.add(slice, now);
    if (!grain) return;
    assert.ok(grain.frame >= now * deviceRate, `late at ${now}`);
    grain.samples.forEach((sample, index) => (output[grain.frame + index] += sample));
  };
  return { mixer, output, play };
}

/** How far any sample is from continuing a steady tone. A click or a gap is near the tone's own size. */
function roughness(samples, hertz, rate) {
  const twiceCosine = 2 * Math.cos((TURN * hertz) / rate);
  const miss = (index) => Math.abs(samples[index] - twiceCosine * samples[index - 1] + samples[index - 2]);
  return samples.reduce((most, _, index) => (index < 2 ? 0 : Math.max(most, miss(index))), 0);
}

const peak = (samples) => samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
const tone = (hertz) => (t) => Math.sin(TURN * hertz * t);

test('slices join into one pure tone, between any two rates and while drift is taken up', () => {
  for (const sampleRate of [8000, 11025, 16000, 22050, 44100, 48000, 96000]) {
    for (const deviceRate of [16000, 44100, 48000]) {
      const { output, play } = openDevice(deviceRate, 0.6);
      for (const slice of slicesOf(tone(613), { seconds: 0.6, sampleRate })) play(slice, slice.t * 0.99);
      const steady = output.subarray(0.1 * deviceRate, 0.6 * deviceRate);
      assert.ok(roughness(steady, 613, deviceRate) < 1e-3, `${sampleRate} to ${deviceRate}`);
      assert.ok(Math.abs(peak(steady) - 1) < 0.005, `${sampleRate} to ${deviceRate}`);
    }
  }
});

test('a tone that the device cannot play is left out, not folded down', () => {
  const { output, play } = openDevice(16000, 0.4);
  for (const slice of slicesOf(tone(11000), { seconds: 0.4, sampleRate: 48000 })) play(slice, slice.t);
  assert.ok(peak(output.subarray(1600, 6400)) < 1e-3);
});

test('the fade of a cut utterance is added to the next, even in the same block', () => {
  const { output, play } = openDevice(8000, 1);
  const slices = [
    ...slicesOf(() => 0.25, { seconds: 0.4, sampleRate: 16000 }),
    ...slicesOf(() => 0.5, { from: 0.3, seconds: 0.4, sampleRate: 16000 }),
  ];
  for (const slice of slices.sort((first, second) => first.t - second.t)) play(slice, slice.t);
  const onset = output.findIndex((sample) => sample > 0.1);
  const levels = [0.2, 0.35, 0.5, 0.8].map((t) => output[onset + t * 8000].toFixed(2));
  assert.deepEqual(levels, ['0.25', '0.75', '0.50', '0.00']);
});

const UPSETS = {
  'the network stalls': (t) => (t > 1 && t < 1.5 ? 1.5 : t),
  'the network becomes slower for good': (t) => (t > 1 ? t + 0.3 : t),
  'the device stalls': (t) => (t > 1 ? Math.max(t - 0.3, 1) : t),
};
for (const [upset, arrival] of Object.entries(UPSETS)) {
  test(`when ${upset}, the sound does not click or pile up, and comes back as prompt as before`, () => {
    const { mixer, output, play } = openDevice(16000, 4);
    for (const slice of slicesOf(tone(200), { seconds: 4, sampleRate: 16000 })) play(slice, arrival(slice.t));
    assert.ok(roughness(output, 200, 16000) < 0.03 && peak(output) < 1.01);
    const late = output.subarray(arrival(3) * 16000, arrival(4) * 16000);
    assert.ok(roughness(late, 200, 16000) < 1e-3 && peak(late) > 0.99);
    assert.ok(output.findLastIndex(Boolean) / 16000 - arrival(4) < 0.125);
    assert.ok(4 - mixer.timeAt(arrival(4)) < 0.125);
  });
}

/** Plays a steady level from 5 s to 13 s on a page that reads its messages only at the times `reads`. */
function playBlocked(reads) {
  const { mixer, output, play } = openDevice(8000, reads.at(-1), 4);
  const slices = slicesOf(() => 1, { from: 5, seconds: 8, sampleRate: 8000 });
  const frames = Array.from({ length: 200 }, (_, seq) => ({ t: seq / 10 }));
  for (const message of [...frames, ...slices].sort((first, second) => first.t - second.t)) {
    const now = reads.find((time) => time >= message.t);
    if (message.samples) play(message, now);
    else mixer.tick(message.t, now);
  }
  const isOn = (frame) => output[frame] > 0.5;
  const count = (matches) => output.reduce((sum, _, frame) => sum + matches(frame), 0);
  const gaps = count((frame) => isOn(frame) > isOn(frame - 1)) - 1;
  return { mixer, seconds: count(isOn) / 8000, gaps, peak: peak(output) };
}

/** The times from 0 to 20 s or so that are `interval(time)` apart. */
function timesApart(interval) {
  const times = [0];
  while (times.at(-1) < 20) times.push(times.at(-1) + interval(times.at(-1)));
  return times;
}

test('a page that is blocked for up to four seconds at a time loses no sound', () => {
  for (let seed = 1; seed <= 12; seed++) {
    const random = seeded(seed * 7919);
    const [longest, share] = [0.1 + 3.85 * random(), random()];
    const played = playBlocked(timesApart(() => (random() < share ? longest * random() : 0.01)));
    assert.ok(Math.abs(played.seconds - 8) < 0.06 && played.peak < 1.15, `${played.seconds} s, seed ${seed}`);
  }
});

test('a page that is steadily slow plays without a gap', () => {
  for (const fps of [0.3, 1, 2, 4, 8]) assert.equal(playBlocked(timesApart(() => 1 / fps)).gaps, 0, `${fps}`);
});

test('one stall makes one gap, and the body is prompt again after the speech', () => {
  const { mixer, gaps } = playBlocked(timesApart((time) => (time > 7 && time < 8 ? 1 : 0.01)));
  assert.ok(gaps === 1 && 20 - mixer.timeAt(20) < 0.125, `${gaps} gaps, and ${mixer.timeAt(20)} at 20 s`);
});

test('a page that was frozen does not play what it missed', () => {
  assert.ok(playBlocked(timesApart((time) => (time > 6 && time < 7 ? 12 : 0.01))).seconds < 1.1);
});

// The sound is a slow swell that never reaches silence. Its phase says which instant it is.
const SHOW_SECONDS = 300;
const RATE = 8000;
const SWELL_SECONDS = 4;
const ASIDE_FRAMES = 320;
const swell = (t) => 2 + Math.sin((TURN * t) / SWELL_SECONDS);
const DEVICE_BLOCK_SECONDS = 0.01;

/** Plays five minutes. `daemon` and `device` are those clocks' rates against the page's. */
function simulate({ seed, daemon, device, latency, utterances }) {
  const random = seeded(seed);
  const { mixer, output, play } = openDevice(RATE, SHOW_SECONDS);
  const buffer = new JitterBuffer(poseBetween);
  const slices = utterances.flatMap((times) => slicesOf(swell, { ...times, sampleRate: RATE }));
  const frames = Array.from({ length: SHOW_SECONDS * 60 }, (_, seq) => ({ t: seq / 60, seq }));
  let free = 0;
  const messages = [...slices, ...frames].sort((first, second) => first.t - second.t).map((message) => {
    // They come in order, so one that is held up holds up those behind it.
    const jitter = random() * (random() < 0.02 ? 0.035 : 0.012);
    return { ...message, at: (free = Math.max(free, message.t / daemon + 0.02 + jitter)) };
  });
  const pictures = [];
  for (let now = 0, next = 0; next < messages.length; now += 1 / 60) {
    for (; messages[next]?.at <= now; next++) {
      const { t, at, seq, samples } = messages[next];
      const rendered = Math.ceil((at * device) / DEVICE_BLOCK_SECONDS) * DEVICE_BLOCK_SECONDS;
      if (samples) play(messages[next], rendered);
      else buffer.add({ t, weights: { time: t }, joints: {} }, at);
      if (seq % 6 === 0) mixer.tick(t, rendered);
    }
    const leaving = now * device - latency;
    const pose = buffer.sample(now, mixer.timeAt(leaving + (random() - 0.5) * 0.006));
    if (pose) pictures.push({ now, lips: pose.weights.time, frame: Math.round(leaving * RATE) });
  }
  return { output, pictures };
}

/** The instant of the swell at a frame of the output. Of equal phases, the one nearest to `near`. */
function instantAt(output, frame, near) {
  const rise = output[frame + ASIDE_FRAMES] - output[frame - ASIDE_FRAMES];
  const cosine = rise / 2 / Math.sin((TURN * ASIDE_FRAMES) / RATE / SWELL_SECONDS);
  const instant = (Math.atan2(output[frame] - 2, cosine) / TURN) * SWELL_SECONDS;
  return instant + Math.round((near - instant) / SWELL_SECONDS) * SWELL_SECONDS;
}

const LONG = [{ from: 1, seconds: 298 }];
const MANY = Array.from({ length: 42 }, (_, index) => ({ from: 1 + 7.013 * index, seconds: 5 }));
const SHOWS = [
  { seed: 1, daemon: 1.001, device: 0.999, latency: 0.02, utterances: LONG },
  { seed: 2, daemon: 0.999, device: 1.001, latency: 0.25, utterances: LONG },
  { seed: 3, daemon: 1.0005, device: 0.9997, latency: 0.04, utterances: MANY },
];
for (const show of SHOWS) {
  test(`five minutes with clocks at ${show.daemon} and ${show.device} keep lips on the sound`, (context) => {
    const { output, pictures } = simulate(show);
    const isSounding = (frame) => output[frame] > 0.9;
    let onsets = 0;
    for (let frame = 1; frame < output.length; frame++) onsets += isSounding(frame) > isSounding(frame - 1);
    const heard = pictures
      .filter(({ frame }) => isSounding(frame - 2 * ASIDE_FRAMES) && isSounding(frame + 2 * ASIDE_FRAMES))
      .map((picture) => ({ ...picture, sound: instantAt(output, picture.frame, picture.now * show.daemon) }));
    const worst = Math.max(...heard.map(({ lips, sound }) => Math.abs(lips - sound)));
    const delay = Math.max(...heard.map(({ now, sound }) => now - sound / show.daemon - show.latency - 0.02));
    const gaps = onsets - show.utterances.length;
    context.diagnostic(`worst offset ${worst.toFixed(4)} s, ${gaps} gaps, buffer ${delay.toFixed(3)} s`);
    assert.ok(heard.length > 200 * 60);
    assert.ok(worst < 0.015 && gaps === 0 && delay < BUFFER_SECONDS);
    assert.ok(pictures.every(({ lips }, index) => index < 60 || lips > pictures[index - 1].lips));
  });
}
