// The binary half of a GLB: accessors, their bytes, and the container.

type Numbers = Float32Array | Uint16Array | Uint8Array;
type Element = keyof typeof WIDTHS;

const WIDTHS = { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 } as const;
const COMPONENT_TYPES: Record<number, number> = { 1: 5121, 2: 5123, 4: 5126 }; // by size in bytes
const TARGETS = { vertices: 34962, indices: 34963 } as const;
const GLB_VERSION = 2;
const HEADER_BYTES = 12;

function padded(bytes: Uint8Array, filler: number): Buffer {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
}

const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

function boundsOf(triples: Numbers): { min: number[]; max: number[] } {
  const [min, max] = [Array<number>(3).fill(Infinity), Array<number>(3).fill(-Infinity)];
  triples.forEach((value, index) => {
    min[index % 3] = Math.min(min[index % 3], value);
    max[index % 3] = Math.max(max[index % 3], value);
  });
  return { min, max };
}

/** Collects arrays, gives each an accessor's index, and packs them with the document that refers to them. */
export class Binary {
  private readonly accessors: object[] = [];
  private readonly bufferViews: object[] = [];
  private readonly chunks: Buffer[] = [];
  private byteLength = 0;

  /** An accessor for all of `values`. */
  dense(values: Numbers, type: Element, use?: keyof typeof TARGETS, normalized?: true): number {
    const accessor = {
      bufferView: this.view(values, use && TARGETS[use]),
      componentType: COMPONENT_TYPES[values.BYTES_PER_ELEMENT],
      count: values.length / WIDTHS[type],
      type,
      normalized,
      ...(type === 'VEC3' && boundsOf(values)),
    };
    return this.accessors.push(accessor) - 1;
  }

  /** An accessor for `count` vectors, which are zero but for `values` at the ascending `indices`. */
  sparse(count: number, indices: Uint16Array, values: Float32Array): number {
    const sparse = {
      count: indices.length,
      indices: { bufferView: this.view(indices), componentType: COMPONENT_TYPES[indices.BYTES_PER_ELEMENT] },
      values: { bufferView: this.view(values) },
    };
    const accessor = {
      componentType: COMPONENT_TYPES[values.BYTES_PER_ELEMENT],
      count,
      type: 'VEC3',
      ...boundsOf(indices.length < count ? Float32Array.from([...values, 0, 0, 0]) : values),
      ...(indices.length > 0 && { sparse }),
    };
    return this.accessors.push(accessor) - 1;
  }

  /** The whole file. */
  pack(document: object): Buffer {
    const { accessors, bufferViews, byteLength } = this;
    const text = JSON.stringify({ ...document, accessors, bufferViews, buffers: [{ byteLength }] });
    const json = padded(Buffer.from(text), ' '.charCodeAt(0));
    const body = Buffer.concat([
      ...[words(json.length), Buffer.from('JSON'), json],
      ...[words(byteLength), Buffer.from('BIN\0'), ...this.chunks],
    ]);
    return Buffer.concat([Buffer.from('glTF'), words(GLB_VERSION, HEADER_BYTES + body.length), body]);
  }

  private view(values: Numbers, target?: number): number {
    if (values.length === 0) return -1;
    const chunk = padded(new Uint8Array(values.buffer), 0);
    const view = { buffer: 0, byteOffset: this.byteLength, byteLength: values.byteLength, target };
    this.chunks.push(chunk);
    this.byteLength += chunk.length;
    return this.bufferViews.push(view) - 1;
  }
}
