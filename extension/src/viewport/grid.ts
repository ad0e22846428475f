import type { Types } from '@cornerstonejs/core';
import type { Point } from '../../../src/image/image.ts';
import type { Catalogue } from '../files/catalogue.ts';
import { LEFT_VIEWPORT, MODULE_IDS, RIGHT_VIEWPORT } from '../ids.ts';
import { viewportOptions } from '../ohif/display-sets.ts';
import type { DisplaySet, Services } from '../ohif/types.ts';
import type { LiveAnalysis } from '../store/live-analysis.ts';
import type { PhotographState } from '../store/state.ts';
import type { Store } from '../store/store.ts';
import { applyOutlook, canvasTransform, lookAt, outlookOf, type Outlook } from './camera.ts';

/** Zooming to a place shows this share of the photograph's height. */
const CLOSE_UP = 0.3;
const SIDES = [LEFT_VIEWPORT, RIGHT_VIEWPORT];
const otherSide = (viewportId: string): string => SIDES[1 - SIDES.indexOf(viewportId)];

/** Which photograph is where. OHIF's grid is the record of it. */
export class PhotographGrid {
  private readonly services: Services;
  private readonly store: Store;
  private readonly catalogue: Catalogue;
  /** The side that is out of view while the other is maximised. */
  private covered?: { viewportId: string; id: string };
  /** For the viewports that a new layout has not yet given their size. */
  private awaited?: { outlook: Outlook; width: number; viewportIds: Set<string> };
  private isMovingCamera = false;

  constructor(services: Services, store: Store, catalogue: Catalogue) {
    this.services = services;
    this.store = store;
    this.catalogue = catalogue;
  }

  get activeViewportId(): string {
    return this.services.viewportGridService.getState().activeViewportId;
  }

  get active(): PhotographState | undefined {
    return this.photographIn(this.activeViewportId);
  }

  /** Left, then right. */
  get shown(): PhotographState[] {
    return SIDES.flatMap((id) => this.photographIn(id) ?? []);
  }

  /** One photograph on both sides is the comparison of the networks. */
  get isComparing(): boolean {
    const [left, right] = this.shown;
    return right !== undefined && left === right;
  }

  /** The photograph whose reading corrections and exports act on. There is none in the comparison. */
  get editable(): PhotographState | undefined {
    return this.active?.analysis && !this.isComparing ? this.active : undefined;
  }

  /** By study, in a folder's order or as opened, and then by series. */
  get photographIds(): string[] {
    const all = this.services.displaySetService.getActiveDisplaySets();
    const opened = all.map((set) => set.StudyInstanceUID);
    const studies = new Map(
      [...new Set([...this.catalogue.folderAround(opened[0]), ...opened])].map((uid, i) => [uid, i]),
    );
    const rank = ({ StudyInstanceUID }: DisplaySet): number => studies.get(StudyInstanceUID) ?? 0;
    return all
      .filter(({ SOPClassHandlerId }) => SOPClassHandlerId === MODULE_IDS.photographs)
      .sort((a, b) => rank(a) - rank(b) || (a.SeriesNumber ?? 0) - (b.SeriesNumber ?? 0))
      .map(({ displaySetInstanceUID }) => displaySetInstanceUID);
  }

  beside(id: string, step: number): string | undefined {
    const ids = this.photographIds;
    return ids.includes(id) ? ids[ids.indexOf(id) + step] : undefined;
  }

  photographIn(viewportId: string): PhotographState | undefined {
    const [uid] = this.services.viewportGridService.getState().viewports?.get(viewportId)?.displaySetInstanceUIDs ?? [];
    return this.store.find(this.covered?.viewportId === viewportId ? this.covered.id : uid);
  }

  analysisIn(viewportId: string): LiveAnalysis | undefined {
    const state = this.photographIn(viewportId);
    return this.isComparing ? state?.compared?.[SIDES.indexOf(viewportId)] : state?.analysis;
  }

  /** The Cornerstone viewport, once it shows that very photograph. */
  viewportOf(viewportId: string, id = this.photographIn(viewportId)?.id): Types.IStackViewport | undefined {
    const viewport = this.services.cornerstoneViewportService.getCornerstoneViewport(viewportId);
    return id && viewport?.getCornerstoneImage?.()?.imageId === id ? viewport : undefined;
  }

  show(...ids: string[]): Promise<void> {
    return this.layOut(
      ids.map((id, i) => [SIDES[i], id]),
      LEFT_VIEWPORT,
    );
  }

  async toggleMaximised(): Promise<void> {
    const { activeViewportId: active, shown } = this;
    if (shown.length < 2 || this.store.view.tool) return;
    const sides = shown.map(({ id }, i): [string, string] => [SIDES[i], id]);
    const [viewportId, id] = sides[SIDES.indexOf(otherSide(active))];
    await (this.covered
      ? this.layOut(sides, active)
      : this.layOut([sides[SIDES.indexOf(active)]], active, { viewportId, id }));
  }

  forget(): void {
    this.covered = this.awaited = undefined;
  }

  private async layOut(
    sides: [viewportId: string, id: string][],
    activeViewportId: string,
    covered?: PhotographGrid['covered'],
  ): Promise<void> {
    const from = this.viewportOf(this.activeViewportId);
    const staying = sides.filter(([, id]) => id === this.active?.id).map(([viewportId]) => viewportId);
    const columns = this.covered ? 1 : this.shown.length;
    this.awaited = from && {
      outlook: outlookOf(from),
      width: (from.element.clientWidth * columns) / sides.length,
      viewportIds: new Set(staying),
    };
    this.covered = covered;
    const findOrCreateViewport = (position: number): object => ({
      displaySetInstanceUIDs: [sides[position][1]],
      displaySetOptions: [{}],
      viewportOptions: viewportOptions(sides[position][0]),
    });
    await this.services.viewportGridService.setLayout({
      numRows: 1,
      numCols: sides.length,
      findOrCreateViewport,
      activeViewportId,
    });
  }

  /** After each frame. A viewport that has just taken its new size goes back to where the reader was looking. */
  drawn(viewportId: string): void {
    const [viewport, { awaited }] = [this.viewportOf(viewportId), this];
    if (!viewport || !awaited?.viewportIds.has(viewportId)) return;
    if (Math.abs(viewport.canvas.width / devicePixelRatio / awaited.width - 1) > 0.2) return;
    awaited.viewportIds.delete(viewportId);
    this.moveCamera(viewport, awaited.outlook);
  }

  /** In the comparison, gives the other side this one's pan, zoom, rotation, flip and brightness. */
  link(viewportId: string): void {
    const [from, to] = [viewportId, otherSide(viewportId)].map((id) => this.viewportOf(id));
    const isSettled = !this.awaited?.viewportIds.size && !this.isMovingCamera && !this.covered;
    if (this.isComparing && isSettled && from && to) this.moveCamera(to, outlookOf(from));
  }

  private moveCamera(viewport: Types.IStackViewport, outlook: Outlook): void {
    this.isMovingCamera = true;
    applyOutlook(viewport, outlook);
    this.isMovingCamera = false;
  }

  zoomTo(point: Point): void {
    const [viewport, photograph] = [this.viewportOf(this.activeViewportId), this.active?.photograph];
    if (viewport && photograph) lookAt(viewport, photograph, point, CLOSE_UP);
  }

  pan(across: number, down: number): void {
    const [viewport, photograph, point] = [
      this.viewportOf(this.activeViewportId),
      this.active?.photograph,
      this.shifted(undefined, across, down),
    ];
    if (viewport && photograph && point) lookAt(viewport, photograph, point);
  }

  /** The photograph's pixel that lies so many screen pixels from another, or from the viewport's middle. */
  shifted(point: Point | undefined, across: number, down: number): Point | undefined {
    const transform = this.transformOf(this.activeViewportId);
    const element = this.viewportOf(this.activeViewportId)?.element;
    if (!transform || !element) return undefined;
    const from = point ? transform.transformPoint(point) : { x: element.clientWidth / 2, y: element.clientHeight / 2 };
    const { x, y } = transform.inverse().transformPoint({ x: from.x + across, y: from.y + down });
    return { x, y };
  }

  transformOf(viewportId: string): DOMMatrix | undefined {
    const [viewport, photograph] = [this.viewportOf(viewportId), this.photographIn(viewportId)?.photograph];
    return viewport && photograph && canvasTransform(viewport, photograph);
  }
}
