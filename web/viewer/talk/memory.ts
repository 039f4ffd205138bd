// What the user has typed and chosen in the talk box, kept in the browser.

/** The format's version is in the key. Each field's text is stored by itself. */
const KEY_PREFIX = 'bmld.talk.1:';
// A tab gets its own back after a reload, and a new tab starts from the last that any tab stored.
const STORES = ['sessionStorage', 'localStorage'] as const;

type Field = HTMLInputElement | HTMLSelectElement;

/** The value that the user last gave the field, if any. */
export function recall(field: Field): string | undefined {
  try {
    const key = KEY_PREFIX + field.id;
    return STORES.map((store) => window[store].getItem(key)).find((value) => value !== null);
  } catch {
    return undefined;
  }
}

/** Stores the field's value whenever the user changes it. */
export function remember(field: Field): void {
  field.addEventListener('input', () => {
    try {
      for (const store of STORES) window[store].setItem(KEY_PREFIX + field.id, field.value);
    } catch {
      // Storage is forbidden or full, so the value lasts as long as the page.
    }
  });
}
