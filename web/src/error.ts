import type { Issue } from './messages.js';

/**
 * - `refused`: the message changed nothing; `issues` says why.
 * - `disconnected`: the connection failed, was lost or was closed. A block may still be playing.
 * - `interrupted`: the block was removed before the sync point.
 * - `failed`: the block was accepted, and then could not be played, or the source of its text threw.
 * - `format`: a speech service's output is not what its adapter reads.
 * - `missed`: the block ended without ever having that sync point.
 * - `mismatch`: the model is not the avatar that the character wears.
 * - `art`: a face's art is missing, is not SVG, or lacks a layer or a frame.
 * - `microphone`: it was refused, is missing or was lost, or the page is not a secure context.
 */
export type ErrorCode =
  | 'refused' | 'disconnected' | 'interrupted' | 'failed' | 'format' | 'missed' | 'mismatch' | 'art'
  | 'microphone';

/** What this library's promises reject with. */
export class BmldError extends Error {
  override readonly name = 'BmldError';

  constructor(readonly code: ErrorCode, message: string, readonly issues: Issue[] = []) {
    super(message);
  }
}

/** The error for a refused message, with every issue and its path in the text. */
export function refusal(issues: Issue[], code: 'refused' | 'failed' = 'refused'): BmldError {
  const lines = issues.map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return new BmldError(code, lines.join('\n'), issues);
}
