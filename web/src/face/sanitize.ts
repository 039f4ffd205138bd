// A face's SVG is untrusted. Only the elements and attributes that draw are copied from it.
import { copyDeclarations, sanitizeSheet, isSafeValue } from './sanitize-style.js';

/** The namespace of SVG's elements. */
export const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';

/** A drawing, and the style sheets that go with it. They belong in a shadow root of their own. */
export interface Drawing {
  root: SVGSVGElement;
  sheets: CSSStyleSheet[];
}

const DRAWING_ELEMENTS = new Set(
  `svg g defs symbol use switch path rect circle ellipse line polyline polygon image text tspan textPath
   linearGradient radialGradient stop pattern clipPath mask marker filter`.split(/\s+/),
);
const FILTER_PRIMITIVE = /^fe[A-Z]/;
const ACTIVE_ATTRIBUTE = /^(on|tabindex$|autofocus$)/i;
const EMBEDDED_PICTURE = /^data:image\/(png|jpeg|gif|webp|avif)[;,]/;
// Merely parsing a style breaks a page's Content Security Policy, so styles are parsed under this name.
const STYLE_ALIAS = 'inert-style';
const STYLE_NAME = /(<\/?(?:\w+:)?)style(?=[\s/>])|(\s)style(?=\s*=)/g;

function copyAttribute({ name, localName, value }: Attr, copy: SVGElement): void {
  if (name === STYLE_ALIAS) {
    copyDeclarations(value, copy.style);
  } else if (localName === 'href') {
    if (value.startsWith('#') || EMBEDDED_PICTURE.test(value)) copy.setAttribute('href', value);
  } else if (name === localName && name !== 'style' && !ACTIVE_ATTRIBUTE.test(name)) {
    if (name === 'id' || isSafeValue(value)) copy.setAttribute(name, value);
  }
}

function copyElement(source: Element): SVGElement[] {
  // A link's contents are part of the picture.
  const name = source.localName === 'a' ? 'g' : source.localName;
  const isDrawn = DRAWING_ELEMENTS.has(name) || FILTER_PRIMITIVE.test(name);
  if (source.namespaceURI !== SVG_NAMESPACE || !isDrawn) return [];
  const copy = document.createElementNS(SVG_NAMESPACE, name);
  for (const attribute of source.attributes) copyAttribute(attribute, copy);
  for (const child of source.childNodes) {
    if (child instanceof Element) copy.append(...copyElement(child));
    else if (child instanceof Text) copy.append(child.data);
  }
  return [copy];
}

/** Reads an SVG file's text into a drawing that runs nothing and fetches nothing, if it is SVG. */
export function readDrawing(text: string): Drawing | undefined {
  const aliased = text.replace(STYLE_NAME, `$1$2${STYLE_ALIAS}`);
  const source = new DOMParser().parseFromString(aliased, 'image/svg+xml');
  const [root] = copyElement(source.documentElement);
  if (!(root instanceof SVGSVGElement) || source.querySelector('parsererror')) return undefined;
  const styles = [...source.querySelectorAll(STYLE_ALIAS)];
  return { root, sheets: styles.map((style) => sanitizeSheet(style.textContent ?? '')) };
}
