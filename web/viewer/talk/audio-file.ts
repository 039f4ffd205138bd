import type { Speech } from '../../src/index.js';

// The daemon reads these itself.
const SENT_AS_IT_IS = /\.(wav|mp3|ogg|opus|flac)$/i;
// Enough for a voice, and half the rate of most files.
const SAMPLE_RATE = 24000;
const FULL_SCALE = 32767;
// The browser decodes a file all at once, into some twenty times its size.
const LARGEST_FILE_MEGABYTES = 64;
// The daemon keeps all of the audio in memory until it has been played.
const LONGEST_MINUTES = 20;

/** A sound file as the daemon can read it. Rejects with a cause that names the file. */
export async function readAudioFile(file: File): Promise<Speech> {
  if (file.size > LARGEST_FILE_MEGABYTES * 1e6) {
    throw new Error(`${file.name} is larger than ${LARGEST_FILE_MEGABYTES} MB.`);
  }
  return SENT_AS_IT_IS.test(file.name) ? { audio: await file.arrayBuffer() } : decode(file);
}

/** Any other format that the browser knows, such as AAC or WebM, as mono PCM. */
async function decode(file: File): Promise<Speech> {
  const decoder = new OfflineAudioContext(1, 1, SAMPLE_RATE);
  const sound = await decoder.decodeAudioData(await file.arrayBuffer()).catch(() => {
    throw new Error(`${file.name} is not audio that this browser can decode.`);
  });
  if (sound.duration > LONGEST_MINUTES * 60) {
    throw new Error(`${file.name} is longer than ${LONGEST_MINUTES} minutes.`);
  }
  const channels = Array.from({ length: sound.numberOfChannels }, (_, index) => sound.getChannelData(index));
  const audio = new Int16Array(sound.length).map((_, index) => {
    const mean = channels.reduce((sum, channel) => sum + channel[index], 0) / channels.length;
    return Math.round(Math.min(Math.max(mean, -1), 1) * FULL_SCALE);
  });
  return { audio, sampleRate: SAMPLE_RATE };
}
