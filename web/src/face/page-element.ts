/** The DOM's `HTMLElement`, named so that the package's types compile in a project without the DOM's. */
export type PageElement = typeof globalThis extends { HTMLElement: { prototype: infer Type } } ? Type : never;
