/** The page's one element that matches. */
export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  return document.querySelector<Found>(selector)!;
}

/** A new element. Strings among its children are text, never markup. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A row of radio buttons, labelled by a table from their values. The first starts as the choice. */
export class Choice<Value extends string> {
  readonly #inputs: HTMLInputElement[];

  /** `chosen` is also called when the present choice is clicked again. */
  constructor(parent: HTMLElement, labels: Partial<Record<Value, string>>, chosen?: (value: Value) => void) {
    this.#inputs = Object.entries<string | undefined>(labels).map(([value, label = ''], index) => {
      const input = create('input', { type: 'radio', name: parent.id, value, checked: index === 0 });
      input.addEventListener('click', () => chosen?.(value as Value));
      parent.append(create('label', {}, input, label));
      return input;
    });
  }

  get value(): Value {
    return this.#inputs.find(({ checked }) => checked)?.value as Value;
  }

  set value(value: Value) {
    for (const input of this.#inputs) input.checked = input.value === value;
  }
}

/** `BROW_RAISER` as `Brow raiser`. */
export function inWords(name: string): string {
  return name[0].toUpperCase() + name.slice(1).toLowerCase().replaceAll(/[_-]/g, ' ');
}

/** Sets a key of the page's query, or without a value removes it, and adds nothing to the history. */
export function setInAddress(key: string, value?: string): void {
  const url = new URL(location.href);
  if (value === undefined) url.searchParams.delete(key);
  else url.searchParams.set(key, value);
  history.replaceState(history.state, '', url);
}
