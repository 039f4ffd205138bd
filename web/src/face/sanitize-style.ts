// Copies the CSS of a face's art, leaving out anything that could fetch a resource.

const HARMLESS_FUNCTIONS = new Set(
  `rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix light-dark var calc min max clamp
   matrix translate translatex translatey scale scalex scaley rotate skew skewx skewy
   blur brightness contrast drop-shadow grayscale hue-rotate invert opacity saturate sepia
   circle ellipse inset path polygon`.split(/\s+/),
);
const LOCAL_REFERENCE = /\burl\(\s*['"]?#/gi;
const FUNCTION_CALL = /([\w-]+)\(/g;

/** Whether a property's or an attribute's value names nothing outside the drawing. */
export function isSafeValue(value: string): boolean {
  const calls = [...value.replace(LOCAL_REFERENCE, ' ').matchAll(FUNCTION_CALL)];
  // An escape could spell any function's name.
  return !value.includes('\\') && calls.every(([, name]) => HARMLESS_FUNCTIONS.has(name.toLowerCase()));
}

function copySanitized(source: CSSStyleDeclaration, target: CSSStyleDeclaration): void {
  for (const name of source) {
    const value = source.getPropertyValue(name);
    if (isSafeValue(value)) target.setProperty(name, value, source.getPropertyPriority(name));
  }
}

/** Applies the text of a `style` attribute. */
export function copyDeclarations(text: string, target: CSSStyleDeclaration): void {
  // An element that is in no document fetches nothing for its style.
  const { style } = document.createElement('div');
  style.cssText = text;
  copySanitized(style, target);
}

function copyRules(rules: CSSRuleList, target: CSSStyleSheet | CSSMediaRule): void {
  const addEmpty = (heading: string): CSSRule =>
    target.cssRules[target.insertRule(`${heading} {}`, target.cssRules.length)];
  for (const rule of rules) {
    if (rule instanceof CSSMediaRule) {
      copyRules(rule.cssRules, addEmpty(`@media ${rule.media.mediaText}`) as CSSMediaRule);
    } else if (rule instanceof CSSStyleRule && !rule.selectorText.includes('|')) {
      // In the copy, namespace prefixes are undeclared, and the SVG is no longer the document's root.
      const selector = rule.selectorText.replaceAll(':root', ':is(svg)');
      copySanitized(rule.style, (addEmpty(selector) as CSSStyleRule).style);
    }
  }
}

/** The text of a `<style>`, as a sheet to adopt. Of the at-rules it keeps only `@media`. */
export function sanitizeSheet(text: string): CSSStyleSheet {
  const [source, copy] = [new CSSStyleSheet(), new CSSStyleSheet()];
  source.replaceSync(text);
  copyRules(source.cssRules, copy);
  return copy;
}
