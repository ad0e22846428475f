import type { Tool } from '../store/view.ts';

export interface Binding {
  keys: string;
  label: string;
  commandName: string;
  commandOptions?: object;
}

export const TOOLS: Record<Tool, { label: string; key: string; hint: string }> = {
  brush: { label: 'Brush', key: 'b', hint: 'Drag to paint the chosen class.' },
  eraser: { label: 'Eraser', key: 'e', hint: 'Drag to erase the chosen class.' },
  swap: { label: 'Swap vessel', key: 'x', hint: 'Click a vessel to swap artery and vein.' },
  swapDownstream: {
    label: 'Swap downstream',
    key: 'shift+x',
    hint: 'Click a vessel to swap it and all that it feeds.',
  },
  remove: { label: 'Remove fragment', key: 'd', hint: 'Click a piece to remove it.' },
  join: { label: 'Join gap', key: 'j', hint: 'Click both sides of a gap.' },
  landmarks: { label: 'Move landmarks', key: 'o', hint: 'Drag the disc, its rim or the fovea.' },
  leaveOut: { label: 'Leave vessel out', key: 'q', hint: 'Click a vessel to leave it out, or to count it again.' },
};

const bind = (keys: string, label: string, commandName: string, commandOptions?: object): Binding => ({
  keys,
  label,
  commandName,
  commandOptions,
});
const CURSOR_STEP = 4;
const PAN_STEP = 60;

export const BINDINGS: Binding[] = [
  bind('s', 'Segment', 'segmentVessels'),
  bind('c', 'Compare with and without TFFM', 'compareVesselNetworks'),
  bind('t', 'Hide or show the vessels', 'toggleVesselDisplay', { name: 'isHidden' }),
  bind('m', 'Markers', 'toggleVesselDisplay', { name: 'showMarkers' }),
  bind('f', 'Next fragment', 'stepThroughVessels', { kind: 'fragment', step: 1 }),
  bind('shift+f', 'Previous fragment', 'stepThroughVessels', { kind: 'fragment', step: -1 }),
  bind('n', 'Next doubtful place', 'stepThroughVessels', { kind: 'doubt', step: 1 }),
  bind('shift+n', 'Previous doubtful place', 'stepThroughVessels', { kind: 'doubt', step: -1 }),
  bind('p', 'Next repair', 'stepThroughVessels', { kind: 'repair', step: 1 }),
  bind('shift+p', 'Previous repair', 'stepThroughVessels', { kind: 'repair', step: -1 }),
  bind('del', 'Reject or restore the repair', 'rejectVesselRepair'),
  ...Object.entries(TOOLS).map(([tool, { key, label }]) => bind(key, label, 'chooseVesselTool', { tool })),
  bind('1', 'Paint arteries', 'setVesselBrush', { name: 'artery' }),
  bind('2', 'Paint veins', 'setVesselBrush', { name: 'vein' }),
  bind('[', 'Smaller brush', 'resizeVesselBrush', { factor: 0.8 }),
  bind(']', 'Larger brush', 'resizeVesselBrush', { factor: 1.25 }),
  bind('shift+left', 'Cursor left', 'moveVesselCursor', { across: -CURSOR_STEP }),
  bind('shift+right', 'Cursor right', 'moveVesselCursor', { across: CURSOR_STEP }),
  bind('shift+up', 'Cursor up', 'moveVesselCursor', { down: -CURSOR_STEP }),
  bind('shift+down', 'Cursor down', 'moveVesselCursor', { down: CURSOR_STEP }),
  bind('a', 'Use the tool at the cursor', 'useVesselTool'),
  bind('mod+z', 'Undo', 'undoVesselEdit'),
  bind('mod+shift+z', 'Redo', 'redoVesselEdit'),
  bind('esc', 'Cancel, or put the tool down', 'cancelVesselAction'),
  bind('mod+s', 'Export DICOM SEG', 'exportVessels', { format: 'seg' }),
  bind('pagedown', 'Next photograph', 'stepPhotograph', { step: 1 }),
  bind('pageup', 'Previous photograph', 'stepPhotograph', { step: -1 }),
  bind('+', 'Zoom in', 'scaleUpViewport'),
  bind('-', 'Zoom out', 'scaleDownViewport'),
  bind('left', 'Look left', 'panPhotograph', { across: -PAN_STEP }),
  bind('right', 'Look right', 'panPhotograph', { across: PAN_STEP }),
  bind('up', 'Look up', 'panPhotograph', { down: -PAN_STEP }),
  bind('down', 'Look down', 'panPhotograph', { down: PAN_STEP }),
  bind('r', 'Rotate right', 'rotateViewportCW'),
  bind('h', 'Flip horizontally', 'flipViewportHorizontal'),
  bind('0', 'Reset view', 'resetViewport'),
];
