import { limitsOfAgreement, mean } from '../statistics.ts';

export interface Panel {
  title: string;
  decimals: number;
  /** Reference and measured value, by data set. */
  sets: Record<string, number[][]>;
}

const [WIDTH, HEIGHT, MARGIN] = [330, 240, 48];
const COLOURS = ['#0b6bcb', '#d9480f'];

/** Bland-Altman plots as SVG, a row of panels for each list. */
export function blandAltman(rows: Panel[][]): string {
  const panels = rows.flatMap((row, y) =>
    row.map((panel, x) => `<g transform="translate(${x * WIDTH} ${y * HEIGHT})">${drawPanel(panel)}</g>`),
  );
  const [width, height] = [WIDTH * rows[0].length, HEIGHT * rows.length + 28];
  const legend = Object.keys(rows[0][0].sets).map((name, i) => `<tspan fill="${COLOURS[i]}">● ${name}</tspan>`);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="11">
<rect width="${width}" height="${height}" fill="#fff"/>
${panels.join('\n')}
<text x="${MARGIN}" y="${height - 10}" xml:space="preserve">${legend.join('  ')}   Across: the mean of both. Up: network less reference. Lines: bias and 95% limits of agreement.</text>
</svg>
`;
}

function drawPanel({ title, decimals, sets }: Panel): string {
  const pairs = Object.values(sets).flat();
  const { bias, low, high } = limitsOfAgreement(pairs);
  const across = axis(pairs.map(mean), MARGIN, WIDTH - MARGIN);
  const up = axis([0, low, high, ...pairs.map(([a, b]) => b - a)], HEIGHT - 30, 30);
  const label = (x: number, y: number, value: number, anchor: string): string =>
    `<text x="${x}" y="${y}" text-anchor="${anchor}">${value.toFixed(decimals)}</text>`;
  const level = (value: number, style: string): string =>
    `<path d="M${MARGIN} ${up(value)}H${WIDTH - MARGIN}" ${style}/>`;
  const [least, most] = [Math.min(...pairs.map(mean)), Math.max(...pairs.map(mean))];
  return [
    `<text x="${MARGIN}" y="22" font-weight="bold">${title}</text>`,
    `<rect x="${MARGIN}" y="30" width="${WIDTH - 2 * MARGIN}" height="${HEIGHT - 60}" fill="none" stroke="#888"/>`,
    level(0, 'stroke="#ccc"') + label(MARGIN - 4, up(0) + 4, 0, 'end'),
    ...[bias, low, high].map(
      (value, i) =>
        level(value, `stroke="#222" stroke-dasharray="${i ? 4 : 0}"`) +
        label(WIDTH - MARGIN + 4, up(value) + 4, value, 'start'),
    ),
    ...[least, (least + most) / 2, most].map((value) => label(across(value), HEIGHT - 16, value, 'middle')),
    ...Object.values(sets).flatMap((set, i) =>
      set.map(([a, b]) => `<circle cx="${across((a + b) / 2)}" cy="${up(b - a)}" r="3.5" fill="${COLOURS[i]}"/>`),
    ),
  ].join('');
}

function axis(values: number[], from: number, to: number): (value: number) => number {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return (value) => Math.round(from + (to - from) * (0.07 + (0.86 * (value - least)) / (most - least)));
}
