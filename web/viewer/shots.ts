import type { Block, Character, Outline } from '../src/index.js';
import { type OfferedShot, isOffered, shotFor } from '../scene/framing.js';
import { Choice, find, setInAddress } from './dom.js';

const LABELS: Record<OfferedShot, string> = { body: 'Body', face: 'Face', full: 'Full' };

/** The framing buttons. While Auto is on, they follow what this page plays. */
export class Shots {
  readonly #buttons = new Choice<OfferedShot>(find('#shot'), LABELS, (shot) => this.choose(shot));
  readonly #auto = find('#auto-shot');
  /** Every sender's blocks, and the handles of ours that are playing. Either may be reported first. */
  readonly #outlines = new Map<number, Outline>();
  readonly #playing = new Set<number>();

  /** `frame` moves the camera. Blocks with `ignoredIds` leave it where it is. */
  constructor(private readonly frame: (shot: OfferedShot) => void, private readonly ignoredIds: string[]) {
    this.#auto.addEventListener('click', () => {
      if (this.#isAuto) return this.choose(this.#buttons.value);
      this.#isAuto = true;
      setInAddress('shot');
      this.#show(this.#fittingShot() ?? this.#buttons.value);
    });
  }

  follow(character: Character): void {
    // A block's promises reject when it is refused, or removed before it starts, or the connection ends.
    character.on('sent', (block) => this.#followOwn(block).catch(() => {}));
    character.on('block', (block) => {
      block.on('outline', (outline) => {
        if (!this.ignoredIds.includes(outline.id)) this.#outlines.set(outline.handle, outline);
        this.#reframe();
      });
      const forget = (): boolean => this.#outlines.delete(block.handle!);
      block.ended.then(forget, forget);
    });
  }

  /** The user's choice, which is kept in the address. An unknown name is ignored. */
  choose(shot: string): void {
    if (!isOffered(shot)) return;
    this.stopFollowing();
    setInAddress('shot', shot);
    this.#show(shot);
  }

  stopFollowing(): void {
    this.#isAuto = false;
  }

  get #isAuto(): boolean {
    return this.#auto.getAttribute('aria-pressed') === 'true';
  }

  set #isAuto(isOn: boolean) {
    this.#auto.setAttribute('aria-pressed', `${isOn}`);
  }

  async #followOwn(block: Block): Promise<void> {
    await block.reached('start');
    this.#playing.add(block.handle!);
    this.#reframe();
    await block.ended.finally(() => this.#playing.delete(block.handle!));
    this.#reframe();
  }

  #fittingShot(): OfferedShot | undefined {
    return shotFor([...this.#playing].flatMap((handle) => this.#outlines.get(handle)?.behaviours ?? []));
  }

  #reframe(): void {
    const shot = this.#fittingShot();
    if (shot && this.#isAuto) this.#show(shot);
  }

  #show(shot: OfferedShot): void {
    this.#buttons.value = shot;
    this.frame(shot);
  }
}
