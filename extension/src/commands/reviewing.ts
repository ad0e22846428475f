import { pointOf, type Point } from '../../../src/image/image.ts';
import { fragmentsOf } from '../reading/result.ts';
import type { Session } from '../reading/session.ts';
import type { Highlight } from '../reading/view.ts';
import { t } from '../translate.ts';

type Place = { highlight: Highlight; at: Point; text: string };

/** Goes to the next or the previous fragment, repair or doubtful place. */
export function stepThrough(session: Session, kind: 'fragment' | 'repair' | 'doubt', step: number): void {
  const places = placesOf(session, kind);
  if (places.length === 0) return session.announce(t('There are none.'));
  const { highlight: current } = session.pointing;
  const index =
    current?.kind === kind ? (current.index + step + places.length) % places.length : step > 0 ? 0 : places.length - 1;
  const { highlight, at, text } = places[index];
  session.screen.zoomTo(at);
  session.point({ highlight, cursor: at });
  session.announce(t('{index} of {count}: {text}', { index: index + 1, count: places.length, text }));
}

const REPAIR_NAMES = { bridge: 'Bridged gap', 'class change': 'Changed class', speck: 'Dropped speck' };

function placesOf({ screen }: Session, kind: 'fragment' | 'repair' | 'doubt'): Place[] {
  const result = screen.resultIn(screen.activeViewportId);
  if (!result) return [];
  const { repairs = [], doubts = [] } = result.draft.origin.output ?? {};
  if (kind === 'doubt')
    return doubts.map(({ place, reason }, index) => ({ highlight: { kind, index }, at: place, text: reason }));
  if (kind === 'repair') {
    return repairs.map((repair, index) => ({
      highlight: { kind, index },
      at: repair.place,
      text: t('{what}, confidence {percent}%', {
        what: t(REPAIR_NAMES[repair.kind]),
        percent: Math.round(100 * repair.confidence),
      }),
    }));
  }
  const { graphs } = result;
  return fragmentsOf(result).flatMap(({ name, component, length }, index) => {
    const graph = graphs[name];
    if (!graph) return [];
    const segment = graph.segments.find((candidate) => candidate.component === component);
    const middle = (segment?.x.length ?? 0) >> 1;
    const { from, componentOfRun, width } = graph.components;
    const at = segment
      ? { x: segment.x[middle], y: segment.y[middle] }
      : pointOf(from[componentOfRun.indexOf(component)], width);
    return [
      {
        highlight: { kind, index, name, component },
        at,
        text: t('{name} fragment, {length} px', { name: t(name), length: Math.round(length) }),
      },
    ];
  });
}

/** Rejects the highlighted repair, or takes it back. */
export function toggleRejected(session: Session): void {
  const [, result] = session.screen.editable ?? [];
  const { highlight } = session.pointing;
  if (!result || highlight?.kind !== 'repair') return;
  const { rejected } = result.draft;
  const wasRejected = rejected.includes(highlight.index);
  result.change({
    rejected: wasRejected ? rejected.filter((index) => index !== highlight.index) : [...rejected, highlight.index],
  });
  session.announce(t(wasRejected ? 'Repair restored.' : 'Repair rejected.'));
}

/** In the comparison, both networks are always treated alike. */
export function toggleRepair({ screen }: Session): void {
  const { compared = [], result } = screen.active ?? {};
  for (const shown of screen.isComparing ? compared : [result]) shown?.change({ isRepairOn: !shown.draft.isRepairOn });
}
