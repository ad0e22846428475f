import type { Refusal } from '../store/dropped.ts';
import { t } from '../translate.ts';
import type { Services } from './types.ts';

export function notify(
  { uiNotificationService }: Services,
  type: 'warning' | 'error',
  title: string,
  message: string,
): void {
  uiNotificationService.show({ title, message, type, duration: 15_000 });
}

const MOST_NAMED = 100;

/** One notice for all, which stays until it is closed: several would hide each other. */
export function reportRefused({ uiNotificationService }: Services, refused: Refusal[]): void {
  if (refused.length === 0) return;
  const [{ name, reason }] = refused;
  const lines = refused.slice(0, MOST_NAMED).map((file) => `${file.name}: ${file.reason}`);
  uiNotificationService.show({
    title:
      refused.length > 1
        ? t('{count} files were not opened', { count: refused.length })
        : t('{name} was not opened', { name }),
    message: refused.length > 1 ? lines.join('\n') : reason,
    type: 'error',
    duration: Infinity,
    action: { label: t('Close'), onClick: () => undefined },
  });
}
