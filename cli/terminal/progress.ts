import { MultiBar, Presets } from 'cli-progress';

export interface Progress {
  advance(): void;
  report(message: string): void;
  stop(): void;
}

/** A bar with the time left, on standard error. In a log file it is a line every half minute. */
export function startProgress(total: number): Progress {
  const bars = new MultiBar(
    {
      format: '{bar} {value}/{total}, {duration_formatted} so far, {eta_formatted} left',
      formatTime: asClock,
      etaBuffer: 50,
      noTTYOutput: true,
      notTTYSchedule: 30_000,
      gracefulExit: false,
    },
    Presets.shades_classic,
  );
  const bar = bars.create(total, 0);
  return {
    advance: () => bar.increment(),
    report(message) {
      const line = `${printable(message)}\n`;
      if (!process.stderr.isTTY) return void process.stderr.write(line);
      bars.log(line);
      bars.update();
    },
    stop: () => bars.stop(),
  };
}

/** A file's name may hold control characters, which a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '?');
}

/** The bar's own format gives 2m60s, and drops the hundreds of hours. */
function asClock(seconds: number): string {
  if (!Number.isFinite(seconds)) return '?';
  return `${Math.floor(seconds / 3600)}${new Date(seconds * 1000).toISOString().slice(13, 19)}`;
}
