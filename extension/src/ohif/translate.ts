import i18next from 'i18next';

/** The English text is the key, in OHIF's i18next. Values are filled in afterwards, so that users' text stays text. */
export function t(text: string, values: Record<string, string | number> = {}): string {
  const translated = i18next.t(text, {
    ns: 'RetinalVessels',
    defaultValue: text,
    keySeparator: false,
    nsSeparator: false,
  });
  return translated.replace(/\{(\w+)\}/g, (placeholder, name: string) => String(values[name] ?? placeholder));
}
