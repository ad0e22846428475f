// The prebuilt OHIF publishes none of its modules. These numbers are private to @ohif/app 3.13.2, which the build pins.
const REACT = 86326;
const CORE = 50679;
const I18NEXT = 26104;

interface Require {
  (id: number): Record<string, unknown>;
  /** Where chunks load from. */
  p: string;
}

/** Publishes, as the globals that UMD bundles look for, what an OHIF build would give our packages as imports. */
export function publishHostModules(base: string): void {
  const publish = (require: Require): void => {
    require.p = base;
    Object.assign(globalThis, {
      react: require(REACT),
      '@ohif/core': { DicomMetadataStore: require(CORE).H8 },
      i18next: require(I18NEXT).A,
    });
  };
  (globalThis as unknown as { rspackChunk: unknown[] }).rspackChunk.push([['retinal-vessels'], {}, publish]);
}
