import { getSystemErrorMessage } from 'node:util';
import { messageOf } from '../src/errors.ts';

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

/** Such as "no space left on device", without the code and the call that Node adds. */
export function causeOf(error: unknown): string {
  return isSystemError(error) && error.errno ? getSystemErrorMessage(error.errno) : messageOf(error);
}
