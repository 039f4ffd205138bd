/** Bytes in any of their forms, such as a Node `Buffer` or an `Int16Array`. */
export type Bytes = ArrayBuffer | ArrayBufferView;

// A function call takes a limited number of arguments.
const BYTES_A_CALL = 8192;
const FULL_SCALE = 32768;

/** The same bytes as a `Uint8Array`, without copying them. */
export function viewOf(bytes: Bytes): Uint8Array {
  return ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
}

/** Encodes with `btoa`, which both browsers and Node have. A string is base64 already. */
export function toBase64(bytes: Bytes | string): string {
  if (typeof bytes === 'string') return bytes;
  const view = viewOf(bytes);
  let text = '';
  for (let start = 0; start < view.length; start += BYTES_A_CALL) {
    text += Reflect.apply(String.fromCharCode, null, view.subarray(start, start + BYTES_A_CALL));
  }
  return btoa(text);
}

/** Signed 16-bit little-endian samples, as numbers from -1 to 1. */
export function pcmFromBase64(base64: string): Float32Array {
  const text = atob(base64);
  const sampleAt = (at: number): number => ((text.charCodeAt(at + 1) << 24) >> 16) | text.charCodeAt(at);
  return new Float32Array(text.length >> 1).map((_, index) => sampleAt(2 * index) / FULL_SCALE);
}
