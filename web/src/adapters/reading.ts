// What the adapters share. Each names the place of a fault, as "Polly, line 3".
import { BmldError } from '../error.js';
import { type Bytes, viewOf } from '../speech/bytes.js';

/** A JSON object, or an SDK's. */
export type Fields = Record<string, unknown>;

/** The error for output that is not in its service's format. */
export function misread(place: string, cause: string): BmldError {
  return new BmldError('format', `${place}: ${cause}`);
}

/** Whether it is a file's or a reply's content, yet to be parsed. */
export function isUnparsed(input: unknown): input is string | Bytes {
  return typeof input === 'string' || input instanceof ArrayBuffer || ArrayBuffer.isView(input);
}

/** The text of a string or of UTF-8, without a byte order mark. */
export function textOf(input: string | Bytes): string {
  return typeof input === 'string' ? input.replace(/^\uFEFF/, '') : new TextDecoder().decode(viewOf(input));
}

/** Each line that is not blank, with its place. */
export function linesOf(text: string, service: string): { line: string; place: string }[] {
  const lines = text.split(/\r\n?|\n/);
  const placed = lines.map((line, index) => ({ line: line.trim(), place: `${service}, line ${index + 1}` }));
  return placed.filter(({ line }) => line !== '');
}

/** An object as it is, or parsed from JSON. */
export function fieldsOf(input: unknown, place: string): Fields {
  let value = input;
  try {
    if (isUnparsed(input)) value = JSON.parse(textOf(input));
  } catch (error) {
    throw misread(place, `not JSON in UTF-8: ${(error as Error).message}`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw misread(place, 'expected an object');
  }
  return value as Fields;
}

/** A time that is counted in `unitsASecond`, in seconds. */
export function secondsOf(value: unknown, unitsASecond: number, place: string): number {
  if (!Number.isFinite(value)) throw misread(place, `expected a time, not ${JSON.stringify(value)}`);
  return (value as number) / unitsASecond;
}

/** The value, if it is a string. */
export function stringOf(value: unknown, place: string): string {
  if (typeof value !== 'string') throw misread(place, `expected text, not ${JSON.stringify(value)}`);
  return value;
}
