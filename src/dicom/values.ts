// Headers hold what cameras and anonymisers put there. What we derive from them must be valid all the same: PS3.5 6.2.

/** Validators count a text's characters in bytes. */
function cut(text: string, bytes: number): string {
  const clean = text.replace(/[\\\p{Cc}]/gu, ' ');
  return clean.slice(0, new TextEncoder().encodeInto(clean, new Uint8Array(bytes)).read);
}

export const asLongString = (text: string): string => cut(text, 64);

/** An identifier that is cut may be another one, so it is left out. */
const wholeWithin = (bytes: number) => (text: string) => (cut(text, bytes) === text ? text : undefined);
const matching = (pattern: RegExp) => (text: string) => pattern.exec(text)?.[0];

const REPAIRS: Record<string, (text: string) => string | undefined> = {
  AS: matching(/^\d{3}[DWMY]$/),
  DA: (text) => matching(/^[12]\d{3}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/)(text.replace(/^(\d{4})\D(\d\d)\D/, '$1$2')),
  TM: (text) => matching(/^([01]\d|2[0-3])([0-5]\d([0-5]\d(\.\d{1,6})?)?)?$/)(text.replaceAll(':', '')),
  CS: matching(/^[A-Z\d _]{1,16}$/),
  SH: wholeWithin(16),
  LO: asLongString,
  PN: (text) =>
    asLongString(
      text
        .split('=', 3)
        .map((group) => group.split('^', 5).join('^'))
        .join('='),
    ),
};

/** The value in its VR's own form, or undefined where it has none. */
export function validValue(vr: string, text: string): string | undefined {
  return REPAIRS[vr](text);
}

export function isUid(text: string): boolean {
  return text.length <= 64 && /^[0-2](\.(0|[1-9]\d*))+$/.test(text);
}
