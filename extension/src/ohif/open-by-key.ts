export const THUMBNAILS = '[data-cy=study-browser-thumbnail]';
export const STUDY_ROWS = 'tr[aria-selected]';

/** OHIF opens these only on a double click. This lets Tab reach them and Enter open them, until it is called off. */
export function openByKey(selector: string, signal?: AbortSignal): void {
  const observer = new MutationObserver(() => {
    for (const element of document.querySelectorAll<HTMLElement>(`${selector}:not([tabindex])`)) element.tabIndex = 0;
  });
  observer.observe(document.documentElement, { childList: true, subtree: true });
  signal?.addEventListener('abort', () => observer.disconnect());
  const open = ({ key, target }: KeyboardEvent): void => {
    if (key === 'Enter' && target instanceof Element && target.matches(selector))
      target.dispatchEvent(new MouseEvent('dblclick', { bubbles: true }));
  };
  document.addEventListener('keydown', open, { signal });
}
