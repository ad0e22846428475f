import { v4, v5 } from 'uuid';

/** Changing this would change the UIDs of JPEG and PNG photographs, and stored SEGs would lose their source. */
const NAMESPACE = '6f1c0f0e-5d0b-4c5e-9a53-7e0c1a3b7d42';

const fromUuid = (uuid: string): string => `2.25.${BigInt(`0x${uuid.replaceAll('-', '')}`)}`;

export function newUid(): string {
  return fromUuid(v4());
}

/** UIDs that follow from a file's content, so that the same file is the same object on every machine. */
export function contentUids(bytes: Uint8Array): (keyword: string) => string {
  let digest: string | undefined;
  return (keyword) => fromUuid(v5(keyword, (digest ??= v5(bytes, NAMESPACE))));
}
