import { findJunctions, type Junction } from '../graph/junctions.ts';
import { territoryOf, type Territory } from '../graph/territory.ts';
import { buildVesselGraph, type VesselGraph } from '../graph/vessel-graph.ts';
import { emptyMask, type Mask } from '../image/image.ts';
import type { Blocks } from './blocks.ts';
import type { NetworkScores } from './scores.ts';

/** A short stretch of a segment, which takes one class. */
export interface Piece {
  segment: number;
  /** Points of the segment. */
  first: number;
  last: number;
  /** In units. */
  length: number;
  width: number;
  /** In pixels. */
  area: number;
  /** The mean over its pixels: positive for artery. */
  lean: number;
  /** An artery and a vein side by side, which one mask shows as one vessel. */
  isDouble: boolean;
}

/** All vessels, whatever their class, cut into pieces. */
export interface Pieces {
  graph: VesselGraph;
  /** Those of a segment follow each other. */
  pieces: Piece[];
  /** Each with the piece at each arm's anchor. */
  junctions: (Junction & { pieces: number[] })[];
  territory: Territory;
}

type Leanings = Pick<NetworkScores, 'unit' | 'leanAt'>;

/** In units. */
const [SHORTEST_PIECE, LONGEST_PIECE] = [2, 12];
/** A piece is double when each class has this share of its pixels, with at least this lean. */
const [DOUBLE_SHARE, SURE_LEAN] = [0.15, 0.5];
/** A block with this share of vessel counts as vessel. More would break thin ones, and less join neighbours. */
const FULL_SHARE = 0.4;

/** @param artery Like `vein`, the number of its pixels in each block. Positions are in blocks. */
export function cutIntoPieces(blocks: Blocks, artery: Uint16Array, vein: Uint16Array, scores: Leanings): Pieces {
  const whole = blocks.side ** 2;
  const { vessels, touched } = masksOfBlocks(blocks, artery, vein);
  const graph = buildVesselGraph(vessels);
  const junctions = findJunctions(graph);
  const links = new Set(junctions.flatMap((junction) => junction.links));
  const pieces: Piece[] = [];
  const pieceAt = graph.segments.map((_, segment) => (links.has(segment) ? [] : cut(graph, segment, scores, pieces)));
  const territory = territoryOf(touched, graph, junctions, (segment, point) => pieceAt[segment][point]);

  const { pixels, owners } = territory;
  const [areas, sureArtery, sureVein] = [0, 1, 2].map(() => new Int32Array(pieces.length));
  const leans = new Float64Array(pieces.length);
  for (let i = 0; i < pixels.length; i++) {
    const y = Math.floor(pixels[i] / vessels.width);
    const lean = scores.leanAt(pixels[i] - y * vessels.width, y);
    const held = Math.min(whole, artery[pixels[i]] + vein[pixels[i]]);
    areas[owners[i]] += held;
    leans[owners[i]] += held * lean;
    if (lean > SURE_LEAN) sureArtery[owners[i]] += held;
    if (lean < -SURE_LEAN) sureVein[owners[i]] += held;
  }
  pieces.forEach((piece, i) => {
    piece.area = areas[i];
    piece.lean = leans[i] / (areas[i] || 1);
    // A stub inside a crossing holds both classes too, but not side by side.
    const isStub = piece.length < SHORTEST_PIECE;
    piece.isDouble = !isStub && Math.min(sureArtery[i], sureVein[i]) > DOUBLE_SHARE * areas[i];
  });
  return {
    graph,
    pieces,
    territory,
    junctions: junctions.map((junction) => ({
      ...junction,
      pieces: junction.arms.map(
        ({ segment, isStart, inset }) => pieceAt[segment].at(isStart ? inset : -1 - inset) ?? 0,
      ),
    })),
  };
}

function masksOfBlocks(blocks: Blocks, artery: Uint16Array, vein: Uint16Array): Record<'vessels' | 'touched', Mask> {
  const [vessels, touched] = [emptyMask(blocks), emptyMask(blocks)];
  const [isVessel, isTouched, full] = [vessels.data, touched.data, Math.ceil(FULL_SHARE * blocks.side ** 2)];
  for (let block = 0; block < artery.length; block++) {
    const held = artery[block] + vein[block];
    if (held === 0) continue;
    isTouched[block] = 1;
    isVessel[block] = Number(held >= full);
  }
  return { vessels, touched };
}

/** Adds a segment's pieces, cut also where the network changes its mind. Returns the piece of each point. */
function cut(graph: VesselGraph, segment: number, { unit, leanAt }: Leanings, pieces: Piece[]): Int32Array {
  const { x, y, widths, length } = graph.segments[segment];
  const spacing = length / x.length / unit;
  const isArteryAt = (point: number): boolean => leanAt(x[point], y[point]) > 0;
  const pieceAt = new Int32Array(x.length);
  for (let first = 0, last = 0; first < x.length; first = ++last) {
    const isArtery = isArteryAt(first);
    const lengthSoFar = (): number => (last + 1 - first) * spacing;
    while (last + 1 < x.length && lengthSoFar() < (isArteryAt(last + 1) === isArtery ? LONGEST_PIECE : SHORTEST_PIECE))
      last++;
    pieceAt.fill(pieces.length, first, last + 1);
    const width = widths[(first + last) >> 1] / unit;
    pieces.push({ segment, first, last, length: lengthSoFar(), width, area: 0, lean: 0, isDouble: false });
  }
  return pieceAt;
}
