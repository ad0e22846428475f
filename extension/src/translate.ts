let lookUp = (text: string): string => text;

export function translateWith(translator: typeof lookUp): void {
  lookUp = translator;
}

/** The English text is the key. Values are filled in afterwards, so that users' text stays text. */
export function t(text: string, values: Record<string, string | number> = {}): string {
  return lookUp(text).replace(/\{(\w+)\}/g, (placeholder, name: string) => String(values[name] ?? placeholder));
}
