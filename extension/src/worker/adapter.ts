export const POWER_PREFERENCE = 'high-performance';

export interface Adapter {
  /** As exact as the browser lets it be. Some give only empty strings. */
  name: string;
  isSoftware: boolean;
}

/** The adapter that onnxruntime will get. Undefined where the browser offers none. */
export async function findAdapter(): Promise<Adapter | undefined> {
  const adapter = await (navigator.gpu as GPU | undefined)?.requestAdapter({ powerPreference: POWER_PREFERENCE });
  if (!adapter) return undefined;
  if (!adapter.info) throw new Error('The browser does not say which GPU it has.');
  const { vendor, architecture, device, description, isFallbackAdapter } = adapter.info;
  const name = [vendor, architecture, device, description].join(' ');
  return { name, isSoftware: isFallbackAdapter || /swiftshader|llvmpipe|software|warp/i.test(name) };
}
