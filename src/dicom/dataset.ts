import { data as dcmjs } from 'dcmjs';
import { convertBytes } from 'dicom-character-set';
import dicomParser, { type DataSet, type Element } from 'dicom-parser';
import { Inflate } from 'fflate';
import { InputError } from '../errors.ts';
import { hasPreamble, isDicom, withPreamble } from '../image/dicom-signature.ts';
import { MAX_PIXELS } from '../image/image.ts';

export const IMPLICIT_LITTLE_ENDIAN = '1.2.840.10008.1.2';
export const EXPLICIT_LITTLE_ENDIAN = '1.2.840.10008.1.2.1';

/** In hexadecimal digits, but for the creator's name. */
export interface PrivateAttribute {
  group: string;
  creator: string;
  element: string;
}

/** A parsed DICOM data set, read by keyword. An absent or empty attribute is undefined. */
export class Dataset {
  readonly parsed: DataSet;
  readonly transferSyntax: string;
  private readonly characterSet: string;

  constructor(parsed: DataSet, transferSyntax: string, parentCharacterSet = '') {
    this.parsed = parsed;
    this.transferSyntax = transferSyntax;
    this.characterSet = parsed.string('x00080005') ?? parentCharacterSet;
  }

  element(keyword: string): Element | undefined {
    return this.parsed.elements[entryOf(keyword).tag];
  }

  bytes(keyword: string): Uint8Array | undefined {
    return this.bytesOf(this.element(keyword));
  }

  /** PS3.5 7.8.1: an archive may have moved the creator to another block. */
  privateBytes({ group, creator, element }: PrivateAttribute): Uint8Array | undefined {
    const { elements } = this.parsed;
    const tag = Object.keys(elements).find(
      (one) => one.startsWith(`x${group}00`) && this.parsed.string(one) === creator,
    );
    return this.bytesOf(elements[`x${group}${tag?.slice(-2)}${element}`]);
  }

  private bytesOf(element?: Element): Uint8Array | undefined {
    if (!element?.length) return undefined;
    return this.parsed.byteArray.subarray(element.dataOffset, element.dataOffset + element.length);
  }

  text(keyword: string): string | undefined {
    const bytes = this.bytes(keyword);
    const text = bytes && decodeText(this.characterSet, bytes, vrOf(keyword));
    return text?.replaceAll('\0', '').trim() || undefined;
  }

  number(keyword: string, index = 0): number | undefined {
    const { tag, vr } = entryOf(keyword);
    if (!this.element(keyword)?.length) return undefined;
    const value = this.parsed[vr === 'DS' || vr === 'IS' ? 'floatString' : vr === 'FL' ? 'float' : 'uint16'](
      tag,
      index,
    );
    return Number.isFinite(value) ? value : undefined;
  }

  items(keyword: string): Dataset[] {
    const items = this.element(keyword)?.items ?? [];
    return items.flatMap(({ dataSet }) =>
      dataSet ? [new Dataset(dataSet, this.transferSyntax, this.characterSet)] : [],
    );
  }

  /** The first item of each sequence in turn. */
  item(...path: string[]): Dataset | undefined {
    return path.reduce<Dataset | undefined>((parent, keyword) => parent?.items(keyword).at(0), this);
  }
}

/** Text in a character set that the library lacks, or that does not fit its own, must not stop the pixels. */
function decodeText(characterSet: string, bytes: Uint8Array, vr: string): string {
  try {
    return convertBytes(characterSet, bytes, { vr });
  } catch {
    return new TextDecoder(characterSet.endsWith('IR 203') ? 'iso-8859-15' : 'utf-8').decode(bytes);
  }
}

export function vrOf(keyword: string): string {
  return entryOf(keyword).vr;
}

function entryOf(keyword: string): { tag: string; vr: string } {
  const entry = dcmjs.DicomMetaDictionary.nameMap[keyword];
  if (!entry) throw new Error(`${keyword} is not a DICOM keyword.`);
  return { tag: `x${entry.tag.replace(/[(,)]/g, '').toLowerCase()}`, vr: entry.vr };
}

export function readDataset(file: Uint8Array): Dataset {
  if (!isDicom(file)) throw new InputError('The file is not DICOM.');
  const bytes = withPreamble(file);
  const bareSyntax = /^[A-Z]{2}$/.test(String.fromCharCode(bytes[4], bytes[5]))
    ? EXPLICIT_LITTLE_ENDIAN
    : IMPLICIT_LITTLE_ENDIAN;
  let start = 0;
  try {
    const parsed = dicomParser.parseDicom(bytes, {
      TransferSyntaxUID: bareSyntax,
      inflater: (_, position) => inflate(bytes.subarray((start = position))),
    });
    if (start > 0) return new Dataset(parsed, EXPLICIT_LITTLE_ENDIAN);
    return new Dataset(parsed, (hasPreamble(bytes) && parsed.string('x00020010')) || bareSyntax);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const reachedPixels = (error as { dataSet?: DataSet }).dataSet?.elements.x00280100;
    throw new InputError(
      reachedPixels
        ? 'The pixel data is incomplete: the file is cut short.'
        : 'The DICOM file is damaged or cut short.',
      { cause: error },
    );
  }
}

const MAX_INFLATED_BYTES = MAX_PIXELS * 6;
const INFLATE_STEP = 1 << 16;

export function inflate(deflated: Uint8Array): Uint8Array {
  const chunks: Uint8Array[] = [];
  let length = 0;
  const stream = new Inflate((chunk) => {
    length += chunk.length;
    if (length > MAX_INFLATED_BYTES) throw new InputError(`The file unpacks to over ${MAX_INFLATED_BYTES / 1e6} MB.`);
    chunks.push(chunk);
  });
  for (let at = 0; at < deflated.length; at += INFLATE_STEP) stream.push(deflated.subarray(at, at + INFLATE_STEP));
  const bytes = new Uint8Array(length);
  chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
  return bytes;
}
