import type { Character } from '../src/index.js';
import { find } from './dom.js';

const LONGEST_NAME_BYTES = 64;
// Spaces, characters that are drawn as nothing, and the blank Braille pattern.
const BLANK = /^[\s\p{Default_Ignorable_Code_Point}\u2800]*$/u;

/** Why no character can have this name, or '' if one can. A browser is not told why a socket is refused. */
export function nameError(name: string): string {
  if (BLANK.test(name)) return 'A name cannot be blank.';
  const bytes = new TextEncoder().encode(name).length;
  const isGood = bytes <= LONGEST_NAME_BYTES && /^(?!\.\.?$)[^/\p{Cc}]+$/u.test(name);
  return isGood ? '' : `Use 1 to ${LONGEST_NAME_BYTES} bytes with no slash, and more than dots.`;
}

function fill(select: HTMLSelectElement, names: string[], chosen: string): void {
  // Replacing the options would close a list that is open.
  const present = [...select.options].map(({ value }) => value);
  if (JSON.stringify(present) !== JSON.stringify(names)) {
    select.replaceChildren(...names.map((name) => new Option(name, name)));
  }
  select.value = chosen;
}

function offerNaming(choose: (name: string) => void): void {
  const dialog = find<HTMLDialogElement>('#naming');
  const input = find<HTMLInputElement>('#naming input');
  find('#new-character').addEventListener('click', () => {
    input.value = '';
    dialog.showModal();
  });
  find('#cancel-naming').addEventListener('click', () => dialog.close());
  input.addEventListener('input', () => input.setCustomValidity(nameError(input.value.trim())));
  dialog.addEventListener('submit', (event) => {
    event.preventDefault();
    dialog.close();
    choose(input.value.trim());
  });
}

/** The lists of characters and of avatars. */
export class Pickers {
  readonly #characters = find<HTMLSelectElement>('#character');
  readonly #avatars = find<HTMLSelectElement>('#avatar');

  constructor(chooseCharacter: (name: string) => void) {
    this.#characters.onchange = () => chooseCharacter(this.#characters.value);
    offerNaming(chooseCharacter);
  }

  follow(character: Character, name: string): void {
    const refresh = (): void => void this.#refresh(character, name);
    character.on('rig', refresh);
    // Nothing announces a new character, so ask whenever the list may be about to open.
    this.#characters.onpointerenter = this.#characters.onfocus = refresh;
    this.#avatars.onchange = () => character.wear(this.#avatars.value).catch(refresh);
    if (this.#characters.value !== name) fill(this.#characters, [name], name);
  }

  async #refresh(character: Character, name: string): Promise<void> {
    // Without a connection the lists stay as they are, and a notice is already shown.
    const cast = await character.list().catch(() => undefined);
    if (!cast) return;
    const names = cast.characters.map((each) => each.name).filter((each) => !nameError(each));
    fill(this.#characters, names.sort(), name);
    fill(this.#avatars, cast.avatars, cast.characters.find((each) => each.name === name)?.avatar ?? '');
  }
}
