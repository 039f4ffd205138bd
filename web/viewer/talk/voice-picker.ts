import type { Character } from '../../src/index.js';
import { find } from '../dom.js';
import { recall, remember } from './memory.js';

/** The list of the daemon's voices. Its first option leaves the choice to the character. */
export class VoicePicker {
  readonly #select = find<HTMLSelectElement>('#voice');
  readonly #default = this.#select.options[0];
  /** The user's choice. While the daemon lacks that voice, the list shows the default. */
  #chosen = recall(this.#select);

  constructor() {
    remember(this.#select);
    this.#select.addEventListener('input', () => (this.#chosen = this.#select.value));
  }

  get voice(): string | undefined {
    return this.#select.value || undefined;
  }

  follow(character: Character): void {
    // A daemon that has restarted may have other voices.
    character.on('status', (status) => status === 'open' && void this.#refresh(character));
  }

  async #refresh(character: Character): Promise<void> {
    const cast = await character.list().catch(() => undefined);
    if (!cast) return;
    const options = cast.voices.map(({ name, lang }) => new Option(lang ? `${name} (${lang})` : name, name));
    this.#select.replaceChildren(this.#default, ...options);
    this.#select.value = cast.voices.find(({ name }) => name === this.#chosen)?.name ?? '';
  }
}
