import type { Point } from '../../../src/image/image.ts';

/** SVG paths around the origin, shared with the panel's legend. */
export const MARKERS = {
  bifurcations: { label: 'Bifurcation', path: 'M0 -4.5 L4.2 3 L-4.2 3 Z', colour: '#3dff8b' },
  crossings: { label: 'Crossing', path: 'M-4 -4 L4 4 M-4 4 L4 -4', colour: '#ffffff' },
  looseEnds: { label: 'Loose end', path: 'M2.5 0 A2.5 2.5 0 1 0 -2.5 0 A2.5 2.5 0 1 0 2.5 0', colour: '#ffd23d' },
};

/** Draws at the photograph's pixel coordinates with strokes of screen size, edged in black to show on any fundus. */
export class Pen {
  private readonly context: CanvasRenderingContext2D;
  private readonly transform: DOMMatrix;
  /** Screen pixels to one of the photograph's. */
  readonly scale: number;

  constructor(context: CanvasRenderingContext2D, transform: DOMMatrix) {
    this.context = context;
    this.transform = transform;
    this.scale = Math.hypot(transform.a, transform.b);
    Object.assign(context, { lineCap: 'round', lineJoin: 'round', font: '12px Inter, sans-serif' });
  }

  lines(lines: Point[][], colour: string, width: number, dashes: number[] = []): void {
    const path = new Path2D();
    for (const line of lines) line.forEach((point, i) => path[i === 0 ? 'moveTo' : 'lineTo'](...this.onScreen(point)));
    this.context.setLineDash(dashes);
    this.stroke(path, colour, width);
    this.context.setLineDash([]);
  }

  markers(points: Point[], { path: outline, colour }: { path: string; colour: string }, size = 1): void {
    const [path, shape] = [new Path2D(), new Path2D(outline)];
    for (const [e, f] of points.map((point) => this.onScreen(point))) path.addPath(shape, { a: size, d: size, e, f });
    this.stroke(path, colour, 1.4 * size, size);
  }

  /** @param radius In screen pixels. */
  rings(points: Point[], colour: string, radius: number): void {
    this.markers(points, {
      path: `M${radius} 0 A${radius} ${radius} 0 1 0 ${-radius} 0 A${radius} ${radius} 0 1 0 ${radius} 0`,
      colour,
    });
  }

  label(text: string, point: Point, colour: string): void {
    const [x, y] = this.onScreen(point);
    const { context } = this;
    context.fillStyle = 'rgb(0 0 0 / 80%)';
    context.fillRect(x + 10, y - 24, context.measureText(text).width + 8, 18);
    context.fillStyle = colour;
    context.fillText(text, x + 14, y - 11);
  }

  private onScreen({ x, y }: Point): [number, number] {
    const { a, b, c, d, e, f } = this.transform;
    return [a * x + c * y + e, b * x + d * y + f];
  }

  private stroke(path: Path2D, colour: string, width: number, edge = 1): void {
    Object.assign(this.context, { strokeStyle: 'rgb(0 0 0 / 70%)', lineWidth: width + 1.6 * edge }).stroke(path);
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width }).stroke(path);
  }
}
