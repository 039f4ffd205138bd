import { type Character, type Face, showFace } from '../src/index.js';
import { create, find, inWords } from './dom.js';

/** Every 2D face that the daemon has, beside the avatar. */
export class Faces {
  readonly #column = find('#faces');
  readonly #shown = new Map<string, { face: Face; figure: HTMLElement }>();

  /** Shows this character, in place of the last. */
  follow(character: Character): void {
    this.#keepOnly([]);
    // A daemon that has restarted may have other faces.
    character.on('status', (status) => status === 'open' && void this.#refresh(character));
  }

  async #refresh(character: Character): Promise<void> {
    const cast = await character.list().catch(() => undefined);
    if (!cast) return;
    this.#keepOnly(cast.faces);
    for (const name of cast.faces) {
      if (!this.#shown.has(name)) this.#add(character, name);
    }
  }

  #keepOnly(names: string[]): void {
    for (const [name, { face, figure }] of this.#shown) {
      if (names.includes(name)) continue;
      face.dispose();
      figure.remove();
      this.#shown.delete(name);
    }
  }

  #add(character: Character, name: string): void {
    const box = create('div');
    const fault = create('p', { role: 'status' });
    const figure = create('figure', {}, box, create('figcaption', {}, inWords(name)), fault);
    const face = showFace(character, box, name);
    face.on('ready', () => fault.replaceChildren());
    // Only the first error is shown, since a drawing with no ids has one for every layer.
    face.on('error', ({ message }) => (fault.textContent ||= message));
    this.#shown.set(name, { face, figure });
    this.#column.append(figure);
  }
}
