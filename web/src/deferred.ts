/** A promise with the functions that settle it. */
export interface Deferred<Value> {
  promise: Promise<Value>;
  resolve(value: Value): void;
  reject(reason: unknown): void;
}

/** Marks a promise as handled, so that its rejection is not reported if nobody awaits it. */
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
