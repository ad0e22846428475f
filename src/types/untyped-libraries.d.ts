// The parts that we use of libraries that ship no types.

declare module 'dcmjs' {
  type Tagged = Record<string, unknown>;
  export const data: {
    DicomMetaDictionary: {
      nameMap: Record<string, { tag: string; vr: string } | undefined>;
      denaturalizeDataset(dataset: object): Tagged;
    };
    DicomDict: new (meta: Tagged) => { dict: Tagged; write(): ArrayBuffer };
    Colors: { rgb2DICOMLAB(rgb: number[]): number[] };
  };
}

declare module 'dicom-character-set' {
  export function convertBytes(characterSet: string, bytes: Uint8Array, options: { vr: string }): string;
}

declare module 'jpeg-lossless-decoder-js' {
  export class Decoder {
    decode(buffer: ArrayBufferLike, offset: number, length: number, bytesPerSample: number): Uint8Array | Uint16Array;
  }
}

declare module '@cornerstonejs/codec-*' {
  export interface WasmDecoder {
    getEncodedBuffer(length: number): Uint8Array;
    decode(): void;
    getDecodedBuffer(): Uint8Array;
    getInterleaveMode?(): number;
    delete(): void;
  }
  export default function load(options: object): Promise<Record<string, new () => WasmDecoder>>;
}
