/** The reader stopped the run. */
export class Cancelled extends Error {}

/** The server or the line failed, which says nothing about a backend. */
export class DownloadError extends Error {
  override readonly name = 'DownloadError';
}

/** WebGPU hung, or lost a race with WebAssembly. */
export class TooSlow extends Error {
  override readonly name = 'TooSlow';
}

/** Only its name and message come with an error from a worker. */
export function isNamed(error: unknown, ...names: string[]): boolean {
  return error instanceof Error && names.includes(error.name);
}
