import { classEntries } from '../../../src/image/classes.ts';
import { formatWidth } from '../../../src/measure/format.ts';
import type { Measurements } from '../../../src/measure/measure.ts';
import type { Evidence } from '../../../src/measure/measurement.ts';
import { vesselNear } from '../commands/measuring.ts';
import type { Result } from '../reading/result.ts';
import type { Session } from '../reading/session.ts';
import type { Display } from '../reading/view.ts';
import { t } from '../translate.ts';
import { MARKERS, type Pen } from './pen.ts';
import { shapesOf } from './shapes.ts';

const HIGHLIGHT = '#00ffff';
const GUIDE = '#ffffff';
export const REPAIR_COLOURS = { bridge: '#3dff8b', 'class change': '#ffd23d', speck: '#d0d0d0' };
const HOVER_REACH = 4;

/** All that lies over the labelmaps. */
export function drawOverlay(pen: Pen, session: Session, result: Result, isActive: boolean): void {
  const { display, pointing } = session;
  if (display.isHidden) return;
  const measured = result.measured?.values;
  if (display.showMarkers && display.colouring !== 'difference') drawMarkers(pen, result, display);
  if (display.showRepairs) drawRepairs(pen, result);
  if (measured) {
    pen.lines(
      measured.vessels.filter(({ isExcluded }) => isExcluded).map(({ points }) => points),
      '#999',
      2,
      [2, 5],
    );
    if (display.showLandmarks) drawLandmarks(pen, measured);
  }
  const { highlight } = pointing;
  // Rows mean the same on both sides; a numbered place belongs to one.
  if (highlight && (isActive || !('index' in highlight))) drawEvidence(pen, shapesOf(highlight, result));
  if (isActive) drawCursor(pen, session, result);
}

function drawMarkers(pen: Pen, { connectivity }: Result, display: Display): void {
  const all = classEntries(connectivity?.classes ?? {});
  const visible = all.filter(([name]) => display.classes[name].isVisible);
  for (const kind of ['looseEnds', 'bifurcations'] as const)
    pen.markers(
      visible.flatMap(([, found]) => found[kind]),
      MARKERS[kind],
    );
  if (visible.length === all.length) pen.markers(connectivity?.crossings ?? [], MARKERS.crossings);
}

function drawRepairs(pen: Pen, { draft }: Result): void {
  const applied = (draft.origin.output?.repairs ?? []).filter(
    (_, i) => draft.isRepairOn && !draft.rejected.includes(i),
  );
  for (const [kind, colour] of Object.entries(REPAIR_COLOURS)) {
    pen.lines(
      applied.filter((repair) => repair.kind === kind).map(({ line }) => line),
      colour,
      2.5,
    );
  }
}

function drawLandmarks(pen: Pen, { guides, landmarks: { disc, fovea } }: Measurements): void {
  pen.lines([...guides.zoneB, ...guides.zoneC], GUIDE, 1, [6, 5]);
  pen.lines(guides.etdrs, '#c8ffb0', 1);
  pen.lines(guides.disc, GUIDE, 2);
  pen.markers(
    [disc, fovea].flatMap((point) => point ?? []),
    { path: 'M-7 0 H7 M0 -7 V7', colour: GUIDE },
  );
  if (!disc) return;
  pen.label(t('Zone B'), { x: disc.x, y: disc.y - 2.3 * disc.radius }, GUIDE);
  pen.label(t('Zone C'), { x: disc.x, y: disc.y - 4.3 * disc.radius }, GUIDE);
}

function drawEvidence(pen: Pen, { lines = [], points = [], outlines = [] }: Partial<Evidence>): void {
  pen.lines(outlines, HIGHLIGHT, 1, [6, 5]);
  pen.lines(
    lines.map((line) => line.points),
    HIGHLIGHT,
    2.5,
  );
  pen.rings(points, HIGHLIGHT, points.length === 1 ? 22 : 7);
  for (const { label, points: line } of lines) if (label) pen.label(label, line[line.length >> 1], HIGHLIGHT);
  for (const point of points) if (point.label) pen.label(point.label, point, HIGHLIGHT);
}

function drawCursor(pen: Pen, { pointing: { cursor, joinFrom }, tool, brush }: Session, result: Result): void {
  if (joinFrom) pen.lines([[joinFrom, cursor ?? joinFrom]], GUIDE, 1.5, [4, 4]);
  if (!cursor) return;
  if (tool) pen.rings([cursor], GUIDE, tool === 'brush' || tool === 'eraser' ? brush.radius * pen.scale : 5);
  const vessel = (!tool || tool === 'leaveOut') && vesselNear(result, cursor, HOVER_REACH / pen.scale);
  if (!vessel || !result.measured) return;
  const { vesselClass, width, tortuosity, points } = vessel;
  const facts = [
    t(vesselClass),
    width !== undefined && t('width {width}', { width: formatWidth(width, result.measured.values.scale) }),
    tortuosity !== undefined && t('tortuosity {value}', { value: tortuosity.toFixed(3) }),
  ];
  pen.lines([points], GUIDE, 1.5);
  pen.label(facts.filter(Boolean).join(' · '), cursor, GUIDE);
}
