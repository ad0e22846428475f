import { moving } from '../edit/corrections-changes';
import { findJunctions, mismatch, pointsOf, type Arm, type Junction } from '../graph/junctions';
import { territoryOf } from '../graph/territory';
import { buildVesselGraph, type VesselGraph } from '../graph/vessel-graph';
import { emptyMask, type Mask, type Point } from '../image/image';
import { median } from '../statistics';
import { propagateBeliefs, type Factor } from './beliefs';
import type { Evidence } from './evidence';
import { middleOf, type Doubt, type Proposal, type Repair } from './proposal';
import { T } from './tune';

/** A short stretch of a segment, which takes one class. */
interface Piece {
  segment: number;
  first: number;
  last: number;
  /** In units. */
  length: number;
  width: number;
  /** Sums over its pixels. */
  area: number;
  lean: number;
  sureArtery: number;
  sureVein: number;
  /** Its pixels that are in one class only. */
  artery: number[];
  vein: number[];
}

const MAX_ARMS = 6;

export function settleClasses(artery: Mask, vein: Mask, evidence: Evidence): Proposal {
  const { unit } = evidence;
  const union = unionOf(artery, vein);
  const graph = buildVesselGraph(union);
  const junctions = findJunctions(graph).filter(({ arms }) => arms.length <= MAX_ARMS);
  const links = new Set(junctions.flatMap((junction) => junction.links));
  const pieces: Piece[] = [];
  const pieceAt = graph.segments.map((_, segment) =>
    links.has(segment) ? [] : cutIntoPieces(graph, segment, evidence, pieces),
  );

  const { pixels, owners } = territoryOf(union, graph, junctions, (segment, point) => pieceAt[segment][point]);
  for (let i = 0; i < pixels.length; i++) {
    const pixel = pixels[i];
    const piece = pieces[owners[i]];
    piece.area++;
    if (artery.data[pixel] === vein.data[pixel]) continue;
    const lean = evidence.leanAt(pixel % union.width, Math.floor(pixel / union.width));
    piece.lean += Math.max(-T.clamp, Math.min(T.clamp, lean));
    if (lean > T.sure) piece.sureArtery++;
    if (lean < -T.sure) piece.sureVein++;
    (artery.data[pixel] ? piece.artery : piece.vein).push(pixel);
  }
  const isDouble = (piece: Piece): boolean => Math.min(piece.sureArtery, piece.sureVein) > T.double * piece.area;

  const factors: Factor[] = [];
  pieces.forEach((piece, i) => {
    if (pieces[i + 1]?.segment !== piece.segment || isDouble(piece) || isDouble(pieces[i + 1])) return;
    const cost = T.change * (Math.min(piece.width, pieces[i + 1].width) / 2) ** T.wpow;
    factors.push({ variables: [i, i + 1], costs: Float32Array.of(0, cost, cost, 0) });
  });
  for (const junction of junctions) {
    const variables = junction.arms.map(({ segment, isStart }) => pieceAt[segment].at(isStart ? 0 : -1) ?? 0);
    if (new Set(variables).size === variables.length && !variables.some((i) => isDouble(pieces[i])))
      factors.push({ variables, costs: junctionCosts(junction, unit) });
  }
  const beliefs = propagateBeliefs(
    pieces.map(({ lean, area, length }) => (lean / (area || 1)) * length),
    factors,
  );

  const wrongPixels = (i: number): number[] => (beliefs[i] > 0 ? pieces[i].vein : pieces[i].artery);
  const changes = (i: number): boolean => !isDouble(pieces[i]) && wrongPixels(i).length > T.share * pieces[i].area;
  const neighbours = pieces.map<number[]>(() => []);
  for (const { variables } of factors) for (const i of variables) neighbours[i].push(...variables);
  const lineOf = ({ segment, first, last }: Piece): Point[] => pointsOf(graph.segments[segment], first, last);

  const repairs: Repair[] = [];
  const doubts: Doubt[] = [];
  const done = new Set<number>();
  pieces.forEach((_, seed) => {
    if (done.has(seed) || !changes(seed)) return;
    const group = new Set([seed]);
    for (const i of group) {
      done.add(i);
      if (changes(i))
        for (const next of neighbours[i])
          if (!done.has(next) && !isDouble(pieces[next]) && beliefs[next] * beliefs[seed] > 0) group.add(next);
    }
    const changed = [...group].filter(changes).sort((a, b) => a - b);
    const [from, to] = beliefs[seed] > 0 ? (['vein', 'artery'] as const) : (['artery', 'vein'] as const);
    const line = lineOf(pieces[changed[0]]);
    const margin = median(changed.map((i) => Math.abs(beliefs[i])));
    repairs.push({
      kind: 'class change',
      vesselClass: to,
      place: middleOf(line),
      line,
      confidence: margin / (margin + T.change / 2),
      edit: moving(from, Uint32Array.from([...group].flatMap(wrongPixels))),
    });
  });
  return { repairs, doubts };
}

function unionOf(a: Mask, b: Mask): Mask {
  const union = emptyMask(a);
  for (let i = 0; i < union.data.length; i++) union.data[i] = a.data[i] | b.data[i];
  return union;
}

/** Adds a segment's pieces, cut where the network changes its mind. Returns the piece of each of its points. */
function cutIntoPieces(graph: VesselGraph, segment: number, { unit, leanAt }: Evidence, pieces: Piece[]): number[] {
  const { x, y, widths, length } = graph.segments[segment];
  const spacing = length / x.length / unit;
  const pieceAt: number[] = [];
  for (let first = 0, last = 0; first < x.length; first = ++last) {
    const isArtery = leanAt(x[first], y[first]) > 0;
    const goesOn = (size: number): boolean =>
      size < 2 || (size < T.piece && leanAt(x[last + 1], y[last + 1]) > 0 === isArtery);
    while (last + 1 < x.length && goesOn((last + 1 - first) * spacing)) last++;
    for (let i = first; i <= last; i++) pieceAt.push(pieces.length);
    const width = widths[(first + last) >> 1] / unit;
    pieces.push({
      segment,
      first,
      last,
      length: (last + 1 - first) * spacing,
      width,
      area: 0,
      lean: 0,
      sureArtery: 0,
      sureVein: 0,
      artery: [],
      vein: [],
    });
  }
  return pieceAt;
}

function junctionCosts({ arms }: Junction, unit: number): Float32Array {
  const costOfClass = (own: Arm[]): number => {
    if (own.length === 0) return 0;
    if (own.length === 1) return T.end * (own[0].width / unit / 2) ** T.endw;
    const best = Math.min(...own.flatMap((a, i) => own.slice(i + 1).map((b) => mismatch(a, b))));
    return T.turn * best + T.branch * (own.length - 2) ** 2;
  };
  const costs = Float32Array.from({ length: 1 << arms.length }, (_, labels) =>
    costOfClass(arms.filter((_, i) => (labels >> i) & 1)),
  );
  return costs.map((cost, labels) => cost + costs[costs.length - 1 - labels]);
}
