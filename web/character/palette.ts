// The character's colours and finishes. Colour lives in the vertices, so every material is white.
import { Color } from 'three';

export interface Material {
  readonly name: string;
  readonly roughness: number;
  /** Light of its own, as linear red, green and blue. */
  readonly glow?: readonly [number, number, number];
}

/** Every finish. */
export const MATERIALS = {
  // The red glow stands in for light scattered under the skin, and keeps shadows from turning grey.
  skin: { name: 'skin', roughness: 0.66, glow: [0.075, 0.03, 0.02] },
  hair: { name: 'hair', roughness: 0.48 },
  matte: { name: 'matte', roughness: 1 },
  eye: { name: 'eye', roughness: 0.14, glow: [0.02, 0.02, 0.02] },
  catchlight: { name: 'catchlight', roughness: 1, glow: [1, 1, 1] },
  teeth: { name: 'teeth', roughness: 0.6, glow: [0.2, 0.19, 0.18] },
  tongue: { name: 'tongue', roughness: 0.8, glow: [0.08, 0.012, 0.016] },
  cloth: { name: 'cloth', roughness: 0.88 },
} as const satisfies Record<string, Material>;

/** Every colour. They are shared, so mix them with `painted` and never change one. */
export const COLOURS = {
  skin: new Color('#e8b08e'),
  shade: new Color('#c07c5c'),
  blush: new Color('#ee8a7c'),
  palm: new Color('#f2bba0'),
  nail: new Color('#f5cbbb'),
  nostril: new Color('#74382b'),
  lip: new Color('#d4706c'),
  lipLine: new Color('#7c2c2e'),
  throat: new Color('#3d0f16'),
  tongue: new Color('#e4707c'),
  teeth: new Color('#fbf7ef'),
  teethShade: new Color('#8f7570'),
  sclera: new Color('#ffffff'),
  scleraShade: new Color('#dcc6c0'),
  irisRim: new Color('#24120a'),
  iris: new Color('#55290f'),
  irisGlow: new Color('#b9772f'),
  pupil: new Color('#070405'),
  lash: new Color('#21120e'),
  brow: new Color('#482c24'),
  hair: new Color('#5c382e'),
  hairShade: new Color('#2e1a17'),
  hairLight: new Color('#87563f'),
  vest: new Color('#2a7a88'),
  ribbing: new Color('#1f6270'),
  shirt: new Color('#e6dac4'),
  shirtShade: new Color('#ab9a82'),
  accent: new Color('#f2b43c'),
  trousers: new Color('#3b4462'),
  seam: new Color('#272d44'),
  leather: new Color('#7a4a2e'),
  linen: new Color('#f6f2e8'),
} as const;

/** `base` under coats of other colours, each with its opacity. */
export function painted(base: Color, ...coats: (readonly [Color, number])[]): Color {
  return coats.reduce((colour, [coat, opacity]) => colour.lerp(coat, opacity), base.clone());
}
