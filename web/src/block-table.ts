import type { TrackedBlock } from './block.js';
import type { BmldError } from './error.js';
import type { Accepted, Progress, Schedule } from './messages.js';

interface Entry {
  block: TrackedBlock;
  times: Accepted;
}

const isUnscheduled = ({ times }: Entry): boolean => times.end === null;

/** Ids need not be unique, so times and the daemon's order decide between namesakes, oldest first. */
function subjectOf(entries: Entry[], { sync, t, interrupted }: Progress): Entry | undefined {
  const running = entries.filter(({ block }) => block.hasPassed('start'));
  const waiting = entries.filter(({ block }) => !block.hasPassed('start'));
  // A REPLACE is accepted before its victims end, and is then the one that waits with its start due.
  const victim = running[0] ?? waiting.find(({ times }) => times.start > t) ?? waiting[0];
  if (interrupted) return entries.find(({ block }) => block.error) ?? victim;
  if (sync === 'start') return waiting.find(({ times }) => times.start === t) ?? waiting.find(isUnscheduled);
  if (sync === 'end') return running.find(({ times }) => times.end === t) ?? running.find(isUnscheduled);
  const short = running.filter(({ block }) => !block.hasPassed(sync));
  return short.find(({ block }) => block.isAwaiting(sync)) ?? short[0];
}

/** The blocks that have been accepted and have not ended. */
export class BlockTable {
  readonly #byId = new Map<string, Entry[]>();

  open(block: TrackedBlock, times: Accepted): void {
    this.#byId.set(times.id, [...(this.#byId.get(times.id) ?? []), { block, times }]);
    block.accept(times);
  }

  schedule(id: string, { start, end }: Schedule): void {
    const entry = this.#byId.get(id)?.find(isUnscheduled);
    if (!entry) return;
    entry.times = { ...entry.times, start, end };
    entry.block.schedule({ start, end });
  }

  /** The block that a late warning or error is about. They come of speech, so its times were unknown. */
  find(id = ''): TrackedBlock | undefined {
    const entries = this.#byId.get(id) ?? [];
    return (entries.find(isUnscheduled) ?? entries[0])?.block;
  }

  /** Progress of a block that was accepted before we listened is dropped. */
  record(progress: Progress): void {
    const entries = this.#byId.get(progress.id) ?? [];
    const subject = subjectOf(entries, progress);
    subject?.block.pass(progress);
    if (subject && progress.sync === 'end') entries.splice(entries.indexOf(subject), 1);
    if (entries.length === 0) this.#byId.delete(progress.id);
  }

  failAll(error: BmldError): void {
    for (const { block } of [...this.#byId.values()].flat()) block.fail(error);
    this.#byId.clear();
  }
}
