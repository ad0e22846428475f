import type { Highlight } from './view.ts';
import { pointsOf } from '../../../src/graph/junctions.ts';
import { classEntries } from '../../../src/image/classes.ts';
import { pointOf, type Point } from '../../../src/image/image.ts';
import type { Reading } from '../../../src/reading/reading.ts';
import { middleOf } from '../../../src/repair/proposal.ts';
import { t } from '../translate.ts';
import type { LiveAnalysis } from './live-analysis.ts';
import type { Store } from './store.ts';
import { visibleClasses, type Display } from './view.ts';

export type StopKind = 'fragment' | 'repair' | 'doubt';
type Stop = { highlight: Highlight; at: Point; text: string };

const REPAIR_NAMES = { bridge: 'Bridged gap', 'class change': 'Changed class', speck: 'Dropped speck' };

/** Points at the next or the previous fragment, repair or doubtful place, and returns where that is. */
export function stepThrough(
  store: Store,
  id: string,
  analysis: LiveAnalysis,
  kind: StopKind,
  step: number,
): Point | undefined {
  const stops =
    kind === 'fragment' ? fragmentStops(analysis, store.view.display) : proposalStops(analysis.reading, kind);
  store.tell(id, stops.length > 0 ? undefined : t('There are none.'));
  if (stops.length === 0) return undefined;
  const { highlight: current } = store.view.pointing;
  const index =
    current?.kind === kind ? (current.index + step + stops.length) % stops.length : step > 0 ? 0 : stops.length - 1;
  const { highlight, at, text } = stops[index];
  store.point({
    highlight,
    cursor: at,
    caption: t('{index} of {count}: {text}', { index: index + 1, count: stops.length, text }),
  });
  return at;
}

function proposalStops({ proposal }: Reading, kind: 'repair' | 'doubt'): Stop[] {
  const { repairs = [], doubts = [] } = proposal ?? {};
  if (kind === 'doubt')
    return doubts.map(({ place, reason }, index) => ({ highlight: { kind, index }, at: place, text: reason }));
  return repairs.map((repair, index) => ({
    highlight: { kind, index },
    at: repair.place,
    text: t('{what}, confidence {percent}%', {
      what: t(REPAIR_NAMES[repair.kind]),
      percent: Math.round(100 * repair.confidence),
    }),
  }));
}

/** All but each visible class's largest component, longest first. */
function fragmentStops({ connectivity }: LiveAnalysis, display: Display): Stop[] {
  return classEntries(visibleClasses(connectivity?.classes ?? {}, display))
    .flatMap(([name, { graph, componentLengths }]) =>
      componentLengths.map((length, component) => ({ name, graph, component, length })).slice(1),
    )
    .sort((a, b) => b.length - a.length)
    .map(({ name, graph, component, length }, index) => {
      const segment = graph.segments.find((candidate) => candidate.component === component);
      const { from, componentOfRun, width } = graph.components;
      return {
        highlight: { kind: 'fragment', index, name, component },
        at: segment ? middleOf(pointsOf(segment)) : pointOf(from[componentOfRun.indexOf(component)], width),
        text: t('{name} fragment, {length} px', { name: t(name), length: Math.round(length) }),
      };
    });
}

/** Rejects the highlighted repair, or takes it back. */
export function toggleRejected(store: Store, id: string): void {
  const reading = store.get(id).work?.history.present;
  const { highlight } = store.view.pointing;
  if (!reading?.proposal || highlight?.kind !== 'repair') return;
  const others = reading.rejected.filter((index) => index !== highlight.index);
  const wasRejected = others.length < reading.rejected.length;
  store.change(id, { ...reading, rejected: wasRejected ? others : [...others, highlight.index] });
  store.tell(id, t(wasRejected ? 'Repair restored.' : 'Repair rejected.'));
}

export function toggleRepair(store: Store, id: string): void {
  const reading = store.get(id).work?.history.present;
  if (reading?.proposal) store.change(id, { ...reading, isRepairOn: !reading.isRepairOn });
}

/** Both networks are always treated alike. */
export function toggleComparedRepair(store: Store, id: string): void {
  for (const analysis of store.get(id).compared ?? [])
    analysis.show({ ...analysis.reading, isRepairOn: !analysis.reading.isRepairOn });
  store.forgetFragment();
  store.changed();
}
