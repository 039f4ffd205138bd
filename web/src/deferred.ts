/** A promise with its two ends. */
export interface Deferred<Value> {
  promise: Promise<Value>;
  resolve(value: Value): void;
  reject(reason: unknown): void;
}

/** Lets a promise go unawaited: its rejection reaches those who ask for it, and nobody else. */
export function ignorable<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {});
  return promise;
}

/** A new ignorable promise. */
export function defer<Value>(): Deferred<Value> {
  let ends!: Omit<Deferred<Value>, 'promise'>;
  const promise = new Promise<Value>((resolve, reject) => (ends = { resolve, reject }));
  return { promise: ignorable(promise), ...ends };
}
