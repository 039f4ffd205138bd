// What the daemon does not let the page do.
import type { BmldError, Character } from '../src/index.js';
import { find } from './dom.js';
import { notify } from './notice.js';

const REFUSAL_MILLISECONDS = 10_000;

let expiry: ReturnType<typeof setTimeout>;

function showRefusal({ issues }: BmldError): void {
  clearTimeout(expiry);
  const cause = issues[0].message;
  // The editor and the talk box show their own, in place.
  notify('refusal', find('#panels').textContent.includes(cause) ? undefined : cause);
  expiry = setTimeout(() => notify('refusal'), REFUSAL_MILLISECONDS);
}

/** Shows each refusal for a while, and disables the controls that send if the token is for watching. */
export function showAccess(character: Character): void {
  character.on('settings', ({ maySend }) => {
    find('#watching').hidden = maySend;
    for (const controls of document.querySelectorAll<HTMLFieldSetElement>('.sends')) {
      controls.disabled = !maySend;
    }
  });
  character.on('refused', (error) => {
    // A watcher is told in the header. The wait lets whoever awaits the reply show it first.
    if (character.settings?.maySend !== false) setTimeout(showRefusal, 0, error);
  });
  character.on('error', showRefusal);
}
