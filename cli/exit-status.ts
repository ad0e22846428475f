export const EXIT = { allDone: 0, couldNotRun: 1, someFailed: 2, interrupted: 130 } as const;
