import type { Centreline } from '../../../src/graph/centreline.ts';
import { segmentsOnLoops, type ClassConnectivity, type ConnectivityMetrics } from '../../../src/graph/connectivity.ts';
import { classEntries } from '../../../src/image/classes.ts';
import type { Point } from '../../../src/image/image.ts';
import type { Evidence } from '../../../src/measure/measurement.ts';
import type { LiveAnalysis } from '../store/live-analysis.ts';
import type { Highlight } from '../store/view.ts';

const lineOf = ({ x, y }: Centreline) => ({ points: Array.from(x, (column, i): Point => ({ x: column, y: y[i] })) });

/** What to light up for the thing that the reader picked. */
export function shapesOf(highlight: Highlight, analysis: LiveAnalysis): Partial<Evidence> {
  const { repairs = [], doubts = [] } = analysis.reading.proposal ?? {};
  const { index = 0 } = highlight as { index?: number };
  switch (highlight.kind) {
    case 'measurement':
      return analysis.measured?.values.measurements.find(({ id }) => id === highlight.id)?.evidence ?? {};
    case 'doubt':
      return { points: doubts.slice(index, index + 1).map(({ place }) => place) };
    case 'repair':
      return repairs[index] ? { lines: [{ points: repairs[index].line }], points: [repairs[index].place] } : {};
    case 'fragment': {
      const found = analysis.connectivity?.classes[highlight.name];
      return found ? componentShapes(found, (component) => component === highlight.component) : {};
    }
    case 'metric': {
      if (highlight.metric === 'crossings') return { points: analysis.connectivity?.crossings };
      const shapes = classEntries(analysis.connectivity?.classes ?? {}).map(([, found]) =>
        metricShapes(highlight.metric, found),
      );
      return { lines: shapes.flatMap(({ lines = [] }) => lines), points: shapes.flatMap(({ points = [] }) => points) };
    }
  }
}

function metricShapes(metric: keyof ConnectivityMetrics, found: ClassConnectivity): Partial<Evidence> {
  const { graph, componentLengths } = found;
  if (metric === 'bifurcations' || metric === 'looseEnds') return { points: found[metric] };
  if (metric === 'loops')
    return { lines: [...segmentsOnLoops(graph)].map((segment) => lineOf(graph.segments[segment])) };
  if (metric === 'length') return { lines: graph.segments.map(lineOf) };
  const largest = componentLengths.reduce((best, length, i) => (length > componentLengths[best] ? i : best), 0);
  return componentShapes(found, (component) => (component === largest) === (metric === 'largestTreeShare'));
}

function componentShapes({ graph }: ClassConnectivity, isWanted: (component: number) => boolean): Partial<Evidence> {
  return {
    lines: graph.segments.filter(({ component }) => isWanted(component)).map(lineOf),
    points: graph.nodes.filter(({ component, segments }) => segments.length === 0 && isWanted(component)),
  };
}
