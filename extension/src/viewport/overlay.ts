import { classEntries } from '../../../src/image/classes.ts';
import { formatWidth } from '../../../src/measure/format.ts';
import type { Measurements } from '../../../src/measure/measure.ts';
import type { Evidence } from '../../../src/measure/measurement.ts';
import { appliedRepairs } from '../../../src/reading/reading.ts';
import type { LiveAnalysis } from '../store/live-analysis.ts';
import { vesselNear } from '../store/measuring.ts';
import type { Display } from '../store/view.ts';
import { visibleClasses, type View } from '../store/view.ts';
import { t } from '../translate.ts';
import { MARKERS, type Pen } from './pen.ts';
import { shapesOf } from './shapes.ts';

const HIGHLIGHT = '#00ffff';
const GUIDE = '#ffffff';
export const REPAIR_COLOURS = { bridge: '#3dff8b', 'class change': '#ffd23d', speck: '#d0d0d0' };
const HOVER_REACH = 4;
/** In screen pixels. On a smaller field the markers shrink with it, and then go, or they would bury the vessels. */
const FULL_MARKERS_FIELD = 900;
const LEAST_MARKER_SIZE = 0.45;

/** All that lies over the labelmaps. */
export function drawOverlay(pen: Pen, view: View, analysis: LiveAnalysis, isActive: boolean): void {
  const { display, pointing } = view;
  if (display.isHidden) return;
  const measured = analysis.measured?.values;
  if (display.showMarkers && display.colouring !== 'difference') drawMarkers(pen, analysis, display);
  if (display.showRepairs) drawRepairs(pen, analysis);
  if (measured) {
    pen.lines(
      measured.vessels.filter(({ isLeftOut }) => isLeftOut).map(({ points }) => points),
      '#999',
      2,
      [2, 5],
    );
    if (display.showLandmarks) drawLandmarks(pen, measured);
  }
  const { highlight } = pointing;
  // Rows mean the same on both sides; a numbered place belongs to one.
  if (highlight && (isActive || !('index' in highlight))) drawEvidence(pen, shapesOf(highlight, analysis));
  if (isActive) drawCursor(pen, view, analysis);
}

function drawMarkers(pen: Pen, { connectivity, reading }: LiveAnalysis, display: Display): void {
  const size = Math.min(1, (reading.field.crop.side * pen.scale) / FULL_MARKERS_FIELD);
  if (size < LEAST_MARKER_SIZE) return;
  const all = connectivity?.classes ?? {};
  const visible = classEntries(visibleClasses(all, display));
  for (const kind of ['looseEnds', 'bifurcations'] as const)
    pen.markers(
      visible.flatMap(([, found]) => found[kind]),
      MARKERS[kind],
      size,
    );
  if (visible.length === classEntries(all).length) pen.markers(connectivity?.crossings ?? [], MARKERS.crossings, size);
}

function drawRepairs(pen: Pen, { reading }: LiveAnalysis): void {
  const applied = appliedRepairs(reading);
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

function drawCursor(
  pen: Pen,
  { pointing: { cursor, joinFrom }, tool, brush, display }: View,
  analysis: LiveAnalysis,
): void {
  if (joinFrom) pen.lines([[joinFrom, cursor ?? joinFrom]], GUIDE, 1.5, [4, 4]);
  if (!cursor) return;
  if (tool) pen.rings([cursor], GUIDE, tool === 'brush' || tool === 'eraser' ? brush.radius * pen.scale : 5);
  const vessel = (!tool || tool === 'leaveOut') && vesselNear(analysis, display, cursor, HOVER_REACH / pen.scale);
  if (!vessel || !analysis.measured) return;
  const { vesselClass, width, tortuosity, points } = vessel;
  const facts = [
    t(vesselClass),
    width !== undefined && t('width {width}', { width: formatWidth(width, analysis.measured.values.scale) }),
    tortuosity !== undefined && t('tortuosity {value}', { value: tortuosity.toFixed(3) }),
  ];
  pen.lines([points], GUIDE, 1.5);
  pen.label(facts.filter(Boolean).join(' · '), cursor, GUIDE);
}
