import type { FacePose, LayerPose } from '../messages.js';
import { own } from '../pose.js';

const NUMBERS = ['x', 'y', 'rotation', 'scale', 'scaleX', 'scaleY', 'opacity'] as const;

const isUnseen = ({ opacity, scale }: LayerPose): boolean => opacity === 0 || scale === 0;

function layerBetween(from: LayerPose, to: LayerPose, share: number): LayerPose {
  // A loop moves a layer back while it is invisible. Interpolating would show it flying back.
  if (isUnseen(from) || isUnseen(to)) return from;
  const between = { ...from };
  for (const key of NUMBERS) {
    // Only scaleX and scaleY are ever left out.
    const [first, second] = [from[key] ?? 1, to[key] ?? 1];
    if (first !== second) between[key] = first + (second - first) * share;
  }
  return between;
}

/** The face at `t`, which lies between two poses. A layer keeps its frame until the later one. */
export function facePoseBetween(from: FacePose, to: FacePose, t: number): FacePose {
  const share = (t - from.t) / (to.t - from.t);
  const layers = Object.entries(from.layers).map(
    ([name, layer]) => [name, layerBetween(layer, own(to.layers, name) ?? layer, share)] as const,
  );
  return { t, layers: Object.fromEntries(layers) };
}
