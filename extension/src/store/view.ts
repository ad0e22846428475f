import type { ConnectivityMetrics } from '../../../src/graph/connectivity.ts';
import type { VesselClass } from '../../../src/image/classes.ts';
import { classEntries, type ByClass } from '../../../src/image/classes.ts';
import type { Point } from '../../../src/image/image.ts';

export interface ClassLook {
  isVisible: boolean;
  opacity: number;
  isOutlined: boolean;
}

/** How results look. It holds for every photograph. */
export interface Display {
  classes: Record<VesselClass, ClassLook>;
  /** Everything off, to see the bare photograph. */
  isHidden: boolean;
  palette: 'standard' | 'colourBlindSafe';
  colouring: 'class' | 'component' | 'difference';
  showMarkers: boolean;
  showRepairs: boolean;
  showLandmarks: boolean;
}

const look = (): ClassLook => ({ isVisible: true, opacity: 0.85, isOutlined: false });

export function defaultDisplay(): Display {
  return {
    classes: { artery: look(), vein: look(), vessel: look() },
    isHidden: false,
    palette: 'standard',
    colouring: 'class',
    showMarkers: true,
    showRepairs: false,
    showLandmarks: false,
  };
}

export type Highlight =
  | { kind: 'metric'; metric: keyof ConnectivityMetrics }
  | { kind: 'measurement'; id: string }
  | { kind: 'fragment'; index: number; name: VesselClass; component: number }
  | { kind: 'repair' | 'doubt'; index: number };

export type Tool = 'brush' | 'eraser' | 'swap' | 'swapDownstream' | 'remove' | 'join' | 'landmarks' | 'leaveOut';

/** What the reader is pointing at in the active photograph. */
export interface Pointing {
  highlight?: Highlight;
  /** What a numbered place is, and which of how many. */
  caption?: string;
  /** Where the tool would act: under the mouse, or where the keys put it. */
  cursor?: Point;
  joinFrom?: Point;
}

/** What holds for every photograph. */
export interface View {
  display: Display;
  pointing: Pointing;
  tool?: Tool;
  brush: { name: VesselClass; radius: number };
  /** The name that a SEG is saved under. */
  reader: string;
}

/** Only these are edited or stepped through. */
export function visibleClasses<T>(values: ByClass<T>, { classes, isHidden }: Display): ByClass<T> {
  return Object.fromEntries(classEntries(values).filter(([name]) => !isHidden && classes[name].isVisible));
}
