import type { Types } from '@cornerstonejs/core';
import type { Point } from '../../../src/image/image.ts';
import { LEFT_VIEWPORT, MODULE_IDS, RIGHT_VIEWPORT } from '../ids.ts';
import { viewportOptions } from '../ohif/display-sets.ts';
import { rowSpacingOf } from '../ohif/texture.ts';
import type { DisplaySet, Services } from '../ohif/types.ts';
import type { Reading } from '../reading/reading.ts';
import type { Readings } from '../reading/readings.ts';
import type { Result } from '../reading/result.ts';

/** Zooming to a place shows this share of the photograph's height. */
const CLOSE_UP = 0.3;

/** Which photograph is where. OHIF's grid is the only record of it. */
export class Screen {
  private readonly services: Services;
  private readonly readings: Readings;
  private isLinking = false;

  constructor(services: Services, readings: Readings) {
    this.services = services;
    this.readings = readings;
  }

  get activeViewportId(): string {
    return this.services.viewportGridService.getState().activeViewportId;
  }

  get active(): Reading | undefined {
    return this.readingIn(this.activeViewportId);
  }

  /** Left, then right. */
  get shown(): Reading[] {
    return [LEFT_VIEWPORT, RIGHT_VIEWPORT].flatMap((id) => this.readingIn(id) ?? []);
  }

  /** One photograph on both sides is the comparison of the networks. */
  get isComparing(): boolean {
    const [left, right] = this.shown;
    return right !== undefined && left === right;
  }

  /** The result that corrections and exports act on. There is none in the comparison. */
  get editable(): [Reading, Result] | undefined {
    const reading = this.active;
    return reading?.result && !this.isComparing ? [reading, reading.result] : undefined;
  }

  /** By study as opened, then by series. */
  get photographs(): Reading[] {
    const all = this.services.displaySetService.getActiveDisplaySets();
    const studies = new Map([...new Set(all.map((set) => set.StudyInstanceUID))].map((uid, i) => [uid, i]));
    const rank = ({ StudyInstanceUID }: DisplaySet): number => studies.get(StudyInstanceUID) ?? 0;
    return all
      .filter(({ SOPClassHandlerId }) => SOPClassHandlerId === MODULE_IDS.photographs)
      .sort((a, b) => rank(a) - rank(b) || (a.SeriesNumber ?? 0) - (b.SeriesNumber ?? 0))
      .flatMap(({ displaySetInstanceUID }) => this.readings.get(displaySetInstanceUID) ?? []);
  }

  readingIn(viewportId: string): Reading | undefined {
    const [uid] = this.services.viewportGridService.getState().viewports?.get(viewportId)?.displaySetInstanceUIDs ?? [];
    return this.readings.get(uid);
  }

  resultIn(viewportId: string): Result | undefined {
    const reading = this.readingIn(viewportId);
    return this.isComparing ? reading?.compared?.[Number(viewportId === RIGHT_VIEWPORT)] : reading?.result;
  }

  /** The Cornerstone viewport, once it shows that very photograph. */
  viewportOf(viewportId: string, reading = this.readingIn(viewportId)): Types.IStackViewport | undefined {
    const viewport = this.services.cornerstoneViewportService.getCornerstoneViewport(viewportId);
    return reading && viewport?.getCornerstoneImage?.()?.imageId === reading.imageId ? viewport : undefined;
  }

  async show(...readings: Reading[]): Promise<void> {
    const findOrCreateViewport = (position: number): object => ({
      displaySetInstanceUIDs: [readings[position].imageId],
      displaySetOptions: [{}],
      viewportOptions: viewportOptions([LEFT_VIEWPORT, RIGHT_VIEWPORT][position]),
    });
    await this.services.viewportGridService.setLayout({
      numRows: 1,
      numCols: readings.length,
      findOrCreateViewport,
      activeViewportId: LEFT_VIEWPORT,
    });
  }

  /** In the comparison, gives the other side this one's pan, zoom, rotation and flip. */
  link(viewportId: string): void {
    const [from, to] = [viewportId, viewportId === LEFT_VIEWPORT ? RIGHT_VIEWPORT : LEFT_VIEWPORT].map((id) =>
      this.viewportOf(id),
    );
    if (!this.isComparing || this.isLinking || !from || !to) return;
    this.isLinking = true;
    const { flipHorizontal, flipVertical, ...camera } = from.getCamera();
    to.setCamera({ flipHorizontal, flipVertical });
    to.setCamera(camera);
    to.render();
    this.isLinking = false;
  }

  zoomTo({ x, y }: Point): void {
    const viewport = this.viewportOf(this.activeViewportId);
    const photograph = this.active?.photograph;
    const { focalPoint, position, parallelScale = Infinity } = viewport?.getCamera() ?? {};
    if (!viewport || !photograph || !focalPoint || !position) return;
    const row = y * rowSpacingOf(photograph);
    viewport.setCamera({
      focalPoint: [x, row, focalPoint[2]],
      position: [x, row, position[2]],
      parallelScale: Math.min(parallelScale, (CLOSE_UP * photograph.image.height) / 2),
    });
    viewport.render();
  }

  /** From the photograph's pixels to the viewport's CSS pixels. */
  transformOf(viewportId: string): DOMMatrix | undefined {
    const viewport = this.viewportOf(viewportId);
    const photograph = this.readingIn(viewportId)?.photograph;
    if (!viewport || !photograph) return undefined;
    // A long base line keeps single-precision rounding out of the scale.
    const span = photograph.image.width;
    const [origin, right, down] = [
      [0, 0],
      [span, 0],
      [0, span * rowSpacingOf(photograph)],
    ].map(([x, y]) => viewport.worldToCanvas([x, y, 0]));
    const axes = [right, down].flatMap(([x, y]) => [(x - origin[0]) / span, (y - origin[1]) / span]);
    return new DOMMatrix([...axes, ...origin]);
  }
}
