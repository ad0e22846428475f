// The host viewer provides these at run time. OHIF's packages ship no types, so this is the part that we use.

declare module '@ohif/core' {
  export const DicomMetadataStore: {
    addSeriesMetadata(series: object[], madeInClient?: boolean): void;
    addInstances(instances: object[], madeInClient?: boolean): void;
  };
}

declare module 'i18next' {
  const i18next: { t(key: string, options: object): string };
  export default i18next;
}

declare module '*.css' {
  const text: string;
  export default text;
}

interface Window {
  PUBLIC_URL?: string;
}
