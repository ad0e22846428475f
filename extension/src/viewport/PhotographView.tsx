import React, { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Point } from '../../../src/image/image.ts';
import type { Photograph } from '../../../src/image/photograph.ts';
import type { App } from '../app.ts';
import { LEFT_VIEWPORT } from '../ids.ts';
import { declareByteRanges } from '../ohif/images.ts';
import { t } from '../translate.ts';
import { Labelmaps } from './labelmaps.ts';
import { layersOf } from './layers.ts';
import { drawOverlay } from './overlay.ts';
import { Pen } from './pen.ts';
import type { ViewportProps } from './RetinaViewport.tsx';

interface Props {
  app: App;
  id: string;
  photograph: Photograph;
  viewportProps: ViewportProps;
}

const CORNERSTONE_VIEWPORT = '@ohif/extension-cornerstone.viewportModule.cornerstone';

export function PhotographView({ app, id, photograph, viewportProps }: Props): React.ReactElement {
  const { store, screen, libraries } = app;
  const { viewportId } = viewportProps.viewportOptions;
  const { component: CornerstoneViewport } = app.managers.extensionManager.getModuleEntry<{
    component: React.FC<ViewportProps>;
  }>(CORNERSTONE_VIEWPORT);
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const dragged = useRef<Point>(undefined);
  const [isDrawn, setIsDrawn] = useState(false);
  const labelmaps = useMemo(
    () => new Labelmaps(libraries, viewportId, id, photograph),
    [libraries, viewportId, id, photograph],
  );
  const analysisOf = () => (screen.photographIn(viewportId)?.id === id ? screen.analysisIn(viewportId) : undefined);
  const { title } = store.get(id);
  const compared = screen.isComparing ? store.get(id).compared : undefined;
  const isEditing =
    store.view.tool !== undefined && screen.editable !== undefined && screen.activeViewportId === viewportId;

  const draw = (): void => {
    const [context, transform, analysis] = [
      canvas.current?.getContext('2d'),
      screen.transformOf(viewportId),
      analysisOf(),
    ];
    if (!context) return;
    const { clientWidth, clientHeight } = context.canvas;
    Object.assign(context.canvas, { width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);
    if (transform && analysis)
      drawOverlay(new Pen(context, transform), store.view, analysis, screen.activeViewportId === viewportId);
  };

  useEffect(() => {
    const { Events } = libraries.cornerstone.Enums;
    const listening = new AbortController();
    // Cornerstone's events do not bubble, but they can be caught on the way down.
    const on = (type: string, listener: (event: Event) => void): void =>
      frame.current?.addEventListener(type, listener, { capture: true, signal: listening.signal });
    on(Events.IMAGE_RENDERED, () => {
      setIsDrawn(screen.viewportOf(viewportId, id) !== undefined);
      screen.drawn(viewportId);
      draw();
    });
    on(Events.ACTORS_CHANGED, () => {
      declareByteRanges(libraries.cornerstone.getEnabledElementByViewportId(viewportId)?.viewport.getActors() ?? []);
    });
    for (const type of [Events.CAMERA_MODIFIED, Events.VOI_MODIFIED]) on(type, () => screen.link(viewportId));
    // On this event OHIF starts Cornerstone's prefetcher, which never lets go of the viewport and its pixels.
    on(Events.VIEWPORT_NEW_IMAGE_SET, (event) => event.stopPropagation());
    return () => listening.abort();
  }, []);

  useEffect(() => {
    const analysis = analysisOf();
    if (!isDrawn || !screen.viewportOf(viewportId, id)) return;
    labelmaps.show(analysis ? layersOf(analysis, store.view.display, compared) : []);
    draw();
  });

  // Before OHIF's own clean-up, which would remember the labelmaps and bring them back.
  useLayoutEffect(() => () => labelmaps.show([]), [labelmaps]);

  const pointAt = ({ clientX, clientY }: React.PointerEvent): Point | undefined => {
    const { left = 0, top = 0 } = canvas.current?.getBoundingClientRect() ?? {};
    const found = screen
      .transformOf(viewportId)
      ?.inverse()
      .transformPoint({ x: clientX - left, y: clientY - top });
    return found && { x: found.x, y: found.y };
  };
  const press = (event: React.PointerEvent): void => {
    if (!isEditing || event.button !== 0) return;
    // This withholds the mouse events that would make Cornerstone pan.
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    dragged.current = pointAt(event);
    app.run('useVesselTool', { point: dragged.current });
  };
  const move = (event: React.PointerEvent): void => {
    const point = pointAt(event);
    if (!point || screen.activeViewportId !== viewportId || !analysisOf()) return;
    if (dragged.current) {
      app.run('useVesselTool', { point, previous: dragged.current });
      dragged.current = point;
    }
    store.hover(event.buttons && !dragged.current ? undefined : point);
    draw();
  };
  const leave = (): void => {
    store.hover(undefined);
    draw();
  };

  return (
    <div
      ref={frame}
      className={isEditing ? 'rv-viewport rv-editing' : 'rv-viewport'}
      aria-busy={!isDrawn}
      onPointerDownCapture={press}
      onPointerMove={move}
      onLostPointerCapture={() => (dragged.current = undefined)}
      onPointerLeave={leave}
    >
      {useMemo(
        () => (
          <CornerstoneViewport {...viewportProps} />
        ),
        [viewportProps.viewportOptions],
      )}
      <canvas ref={canvas} className="rv-overlay" role="img" aria-label={t('Markers on {title}', { title })} />
      <div className="rv-caption">{compared ? t(viewportId === LEFT_VIEWPORT ? 'With TFFM' : 'Without TFFM') : ''}</div>
    </div>
  );
}
