import React, { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Point } from '../../../src/image/image.ts';
import type { Photograph } from '../../../src/image/photograph.ts';
import { LEFT_VIEWPORT, RIGHT_VIEWPORT } from '../ids.ts';
import { declareByteRanges } from '../ohif/images.ts';
import type { Reading } from '../reading/reading.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';
import { Labelmaps } from './labelmaps.ts';
import { layersOf } from './layers.ts';
import { drawOverlay } from './overlay.ts';
import { Pen } from './pen.ts';
import type { ViewportProps } from './RetinaViewport.tsx';

interface Props {
  session: Session;
  reading: Reading;
  photograph: Photograph;
  viewportProps: ViewportProps;
}

const CORNERSTONE_VIEWPORT = '@ohif/extension-cornerstone.viewportModule.cornerstone';

export function PhotographView({ session, reading, photograph, viewportProps }: Props): React.ReactElement {
  const { screen, libraries } = session;
  const { viewportId } = viewportProps.viewportOptions;
  const { component: CornerstoneViewport } = session.managers.extensionManager.getModuleEntry<{
    component: React.FC<ViewportProps>;
  }>(CORNERSTONE_VIEWPORT);
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const dragged = useRef<Point>();
  const [isDrawn, setIsDrawn] = useState(false);
  const labelmaps = useMemo(
    () => new Labelmaps(libraries, viewportId, reading.imageId, photograph),
    [libraries, viewportId, reading, photograph],
  );
  const resultOf = () => (screen.readingIn(viewportId) === reading ? screen.resultIn(viewportId) : undefined);
  const isEditing =
    session.tool !== undefined && screen.editable !== undefined && screen.activeViewportId === viewportId;

  const draw = (): void => {
    const [context, transform, result] = [canvas.current?.getContext('2d'), screen.transformOf(viewportId), resultOf()];
    if (!context) return;
    const { clientWidth, clientHeight } = context.canvas;
    Object.assign(context.canvas, { width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);
    if (transform && result)
      drawOverlay(new Pen(context, transform), session, result, screen.activeViewportId === viewportId);
  };

  useEffect(() => {
    const { Events } = libraries.cornerstone.Enums;
    const listening = new AbortController();
    // Cornerstone's events do not bubble, but they can be caught on the way down.
    const on = (type: string, listener: (event: Event) => void): void =>
      frame.current?.addEventListener(type, listener, { capture: true, signal: listening.signal });
    on(Events.IMAGE_RENDERED, () => {
      setIsDrawn(screen.viewportOf(viewportId, reading) !== undefined);
      draw();
    });
    on(Events.ACTORS_CHANGED, () => {
      declareByteRanges(libraries.cornerstone.getEnabledElementByViewportId(viewportId)?.viewport.getActors() ?? []);
    });
    on(Events.CAMERA_MODIFIED, () => screen.link(viewportId));
    // On this event OHIF starts Cornerstone's prefetcher, which never lets go of the viewport and its pixels.
    on(Events.VIEWPORT_NEW_IMAGE_SET, (event) => event.stopPropagation());
    return () => listening.abort();
  }, []);

  useEffect(() => {
    if (!isDrawn || viewportId !== RIGHT_VIEWPORT) return;
    // The left side has just halved in width, and its old zoom no longer fits.
    screen.viewportOf(LEFT_VIEWPORT)?.resetCamera();
    screen.viewportOf(LEFT_VIEWPORT)?.render();
    screen.link(LEFT_VIEWPORT);
  }, [isDrawn]);

  useEffect(() => {
    const result = resultOf();
    if (!isDrawn || !screen.viewportOf(viewportId, reading)) return;
    labelmaps.show(result ? layersOf(result, session.display, screen.isComparing ? reading.compared : undefined) : []);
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
    session.run('useVesselTool', { point: dragged.current });
  };
  const move = (event: React.PointerEvent): void => {
    const point = pointAt(event);
    if (!point || screen.activeViewportId !== viewportId || !resultOf()) return;
    if (dragged.current) {
      session.run('useVesselTool', { point, previous: dragged.current });
      dragged.current = point;
    }
    // Only the overlay shows the cursor, so the panel need not hear of it.
    session.pointing.cursor = event.buttons && !dragged.current ? undefined : point;
    draw();
  };
  const leave = (): void => {
    session.pointing.cursor = undefined;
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
      <canvas
        ref={canvas}
        className="rv-overlay"
        role="img"
        aria-label={t('Markers on {title}', { title: reading.title })}
      />
      <div className="rv-caption">
        {screen.isComparing ? t(viewportId === LEFT_VIEWPORT ? 'With TFFM' : 'Without TFFM') : ''}
      </div>
    </div>
  );
}
