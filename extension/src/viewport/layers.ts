import { classEntries, sizeOf, type VesselMasks } from '../../../src/image/classes.ts';
import { findRuns, type Components } from '../../../src/image/components.ts';
import { emptyMask } from '../../../src/image/image.ts';
import type { LiveAnalysis } from '../store/live-analysis.ts';
import type { Display } from '../store/view.ts';
import type { Layer } from './labelmaps.ts';
import { DIFFERENCES, FRAGMENT_COLOURS, PALETTES } from './palettes.ts';

/** @param compared With and without TFFM, when both are shown. */
export function layersOf(analysis: LiveAnalysis, display: Display, compared?: [LiveAnalysis, LiveAnalysis]): Layer[] {
  if (compared && display.colouring === 'difference') {
    const [first, second] = compared;
    const labels = (): Uint8Array => differenceLabels(first.masks, second.masks);
    const colours = DIFFERENCES.map(({ colour }) => colour);
    return [
      {
        key: 'difference',
        content: `${first.revision} ${second.revision}`,
        labels,
        colours,
        opacity: display.isHidden ? 0 : 1,
        isOutlined: false,
      },
    ];
  }
  return classEntries(analysis.masks).map(([name, mask]) => {
    const { isVisible, opacity, isOutlined } = display.classes[name];
    const look = { opacity: isVisible && !display.isHidden ? opacity : 0, isOutlined };
    const colour = PALETTES[display.palette][name];
    const components = display.colouring === 'component' && analysis.connectivity?.classes[name]?.graph.components;
    if (!components)
      return {
        ...look,
        key: name,
        content: `${analysis.revisionOf(name)}`,
        labels: () => mask.data,
        colours: [colour],
      };
    const labels = (): Uint8Array => componentLabels(components);
    return {
      ...look,
      key: `${name}-components`,
      content: `${analysis.analysedRevision}`,
      labels,
      colours: [colour, ...FRAGMENT_COLOURS],
    };
  });
}

/** The largest component keeps its class's colour. */
function componentLabels({ width, height, componentOfRun, from, to }: Components): Uint8Array {
  const labels = new Uint8Array(width * height);
  componentOfRun.forEach((component, run) => {
    labels.fill(component === 0 ? 1 : 2 + ((component - 1) % FRAGMENT_COLOURS.length), from[run], to[run]);
  });
  return labels;
}

function differenceLabels(first: VesselMasks, second: VesselMasks): Uint8Array {
  const classesAt = (masks: VesselMasks) => {
    const planes = classEntries(masks).map(([, { data }]) => data);
    return (pixel: number): number => planes[0][pixel] | ((planes[1]?.[pixel] ?? 0) << 1);
  };
  const [inFirst, inSecond] = [classesAt(first), classesAt(second)];
  const labels = emptyMask(sizeOf(first)).data;
  for (const [, mask] of [...classEntries(first), ...classEntries(second)]) {
    const { from, to } = findRuns(mask);
    from.forEach((start, run) => {
      for (let pixel = start; pixel < to[run]; pixel++) {
        const a = inFirst(pixel);
        const b = inSecond(pixel);
        labels[pixel] = a === b ? 1 : !b ? 2 : !a ? 3 : 4;
      }
    });
  }
  return labels;
}
