// Cuts a media stream's sound into short pieces of PCM, on the audio thread.

// Enough for a voice. The samples are averaged down to it, since Firefox will not resample a stream.
const HIGHEST_SAMPLE_RATE = 16000;
// A pause is noticed at most this much later than it could be.
const PIECE_SECONDS = 0.05;
const PROCESSOR_NAME = 'bmld-capture';

// It is text so that the library stays one file, whatever bundles it.
const PROCESSOR = `
registerProcessor('${PROCESSOR_NAME}', class extends AudioWorkletProcessor {
  constructor({ processorOptions: { step, length } }) {
    super();
    Object.assign(this, { step, piece: new Int16Array(length), filled: 0, sum: 0, summed: 0 });
  }

  process([[samples = []]]) {
    for (const sample of samples) {
      this.sum += Math.min(Math.max(sample, -1), 1);
      if (++this.summed < this.step) continue;
      this.piece[this.filled++] = (32767 * this.sum) / this.step;
      this.sum = this.summed = 0;
      if (this.filled < this.piece.length) continue;
      this.port.postMessage(this.piece);
      this.filled = 0;
    }
    return true;
  }
});`;

/** @internal Calls `take` with each piece of the stream's sound, in mono, until the context is closed. */
export async function capture(
  context: AudioContext,
  stream: MediaStream,
  take: (audio: Int16Array, sampleRate: number) => void,
): Promise<void> {
  const address = URL.createObjectURL(new Blob([PROCESSOR], { type: 'text/javascript' }));
  await context.audioWorklet.addModule(address).finally(() => URL.revokeObjectURL(address));
  const step = Math.ceil(context.sampleRate / HIGHEST_SAMPLE_RATE);
  const sampleRate = Math.round(context.sampleRate / step);
  const node = new AudioWorkletNode(context, PROCESSOR_NAME, {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: 'explicit',
    processorOptions: { step, length: Math.round(sampleRate * PIECE_SECONDS) },
  });
  node.port.onmessage = ({ data }) => take(data, sampleRate);
  context.createMediaStreamSource(stream).connect(node);
}
