import { pointsOf } from '../graph/junctions.ts';
import type { Disc } from '../image/geometry.ts';
import { distance, pointOf, type Mask, type Point } from '../image/image.ts';
import { moving } from '../image/pixel-changes.ts';
import { median } from '../statistics.ts';
import { classBeliefs } from './class-model.ts';
import { cutIntoPieces, type Pieces } from './pieces.ts';
import { confidenceOf, middleOf, type Doubt, type Proposal, type Repair } from './proposal.ts';
import type { NetworkScores } from './scores.ts';

/** A piece with a smaller share of wrong pixels only borders on the other class. */
const LEAST_WRONG_SHARE = 0.1;
/** In distances from a junction to its farthest anchor. */
const CROSSING_REACH = 1.4;
/** The belief at which a class has a confidence of one half. */
const EVEN_BELIEF = 6;

/** Gives each vessel one class along its length, and both to crossings. */
export function settleClasses(masks: Record<'artery' | 'vein', Mask>, scores: NetworkScores, disc?: Disc): Proposal {
  const { blocks } = scores;
  const [artery, vein] = [masks.artery, masks.vein].map((mask) => blocks.count(mask));
  const discInBlocks = disc && { ...blocks.toBlocks(disc), radius: disc.radius / blocks.side };
  const unit = scores.unit / blocks.side;
  const leanAt = (x: number, y: number): number => scores.leanAt(blocks.toPixel(x), blocks.toPixel(y));
  const cut = cutIntoPieces(blocks, artery, vein, { unit, leanAt });
  const beliefs = classBeliefs(cut, unit, discInBlocks);
  const wrong = wrongBlocks(cut, beliefs, artery, vein, discInBlocks);
  const isChanged = wrong.map((held, piece) => {
    const lost = beliefs[piece] > 0 ? vein : artery;
    return held.reduce((area, block) => area + lost[block], 0) > LEAST_WRONG_SHARE * cut.pieces[piece].area;
  });
  const changes = (piece: number): boolean => isChanged[piece];

  const neighbours = cut.pieces.map(({ segment }, i) =>
    [i - 1, i + 1].filter((j) => cut.pieces[j]?.segment === segment),
  );
  for (const { pieces } of cut.junctions) for (const piece of pieces) neighbours[piece].push(...pieces);
  /** The pieces that change along with one, and the fringe around them, each with the piece that led to it. */
  const spread = (seed: number): Map<number, number> => {
    const cameFrom = new Map([[seed, seed]]);
    for (const [piece] of cameFrom) {
      for (const next of changes(piece) ? neighbours[piece] : []) {
        if (!cameFrom.has(next) && beliefs[next] > 0 === beliefs[seed] > 0) cameFrom.set(next, piece);
      }
    }
    return cameFrom;
  };

  const repairs: Repair[] = [];
  const done = new Set<number>();
  cut.pieces.forEach((_, seed) => {
    if (done.has(seed) || !changes(seed)) return;
    const group = [...spread(seed).keys()];
    const changed = group.filter(changes);
    for (const piece of changed) done.add(piece);
    // The farthest piece from the farthest piece spans the group.
    const cameFrom = spread(changed[changed.length - 1]);
    const chain = new Set([[...cameFrom.keys()].findLast(changes) ?? seed]);
    for (const piece of chain) chain.add(cameFrom.get(piece) ?? piece);
    const line = lineThrough([...chain], cut).map(blocks.toPhotograph);
    const lost = beliefs[seed] > 0 ? 'vein' : 'artery';
    const moved = group.flatMap((piece) => wrong[piece]);
    repairs.push({
      kind: 'class change',
      vesselClass: beliefs[seed] > 0 ? 'artery' : 'vein',
      place: middleOf(line),
      line,
      confidence: confidenceOf(median(changed.map((piece) => beliefs[piece])), EVEN_BELIEF),
      edit: moving(lost, blocks.pixelsIn(moved, masks[lost])),
    });
  });
  return { repairs, doubts: classDoubts(cut, beliefs, scores) };
}

/** Each piece's blocks of the class that it lost. Where both classes may lie, the network keeps its word. */
function wrongBlocks(
  cut: Pieces,
  beliefs: Float64Array,
  artery: Uint16Array,
  vein: Uint16Array,
  disc?: Disc,
): number[][] {
  const { graph, pieces, junctions, territory } = cut;
  const shared = graph.segments.map<Disc[]>(() => (disc ? [disc] : []));
  for (const { x, y, arms, pieces: around } of junctions) {
    if (!around.some((piece) => pieces[piece].isDouble || beliefs[piece] * beliefs[around[0]] < 0)) continue;
    const radius = CROSSING_REACH * Math.max(...arms.map(({ anchor }) => distance(anchor, { x, y })));
    for (const { segment } of arms) shared[segment].push({ x, y, radius });
  }
  const wrong = pieces.map<number[]>(() => []);
  const { pixels, owners } = territory;
  for (let i = 0; i < pixels.length; i++) {
    const owner = owners[i];
    if (!(beliefs[owner] > 0 ? vein : artery)[pixels[i]] || pieces[owner].isDouble) continue;
    const point = pointOf(pixels[i], graph.components.width);
    if (shared[pieces[owner].segment].every((zone) => distance(zone, point) >= zone.radius))
      wrong[owner].push(pixels[i]);
  }
  return wrong;
}

/** The centreline of pieces that follow each other, whichever way each one runs. */
function lineThrough(chain: number[], { graph, pieces }: Pieces): Point[] {
  const lines = chain.map((i) => pointsOf(graph.segments[pieces[i].segment], pieces[i].first, pieces[i].last));
  return lines.flatMap((line, i) => {
    const beside = lines[i + 1] ?? lines[i - 1] ?? line;
    const gap = (point: Point): number =>
      Math.min(distance(point, beside[0]), distance(point, beside[beside.length - 1]));
    const startsNearer = gap(line[0]) < gap(line[line.length - 1]);
    return startsNearer === i < lines.length - 1 ? line.toReversed() : line;
  });
}

/** One for each segment whose class is less sure than not. */
function classDoubts({ graph, pieces }: Pieces, beliefs: Float64Array, { unit, blocks }: NetworkScores): Doubt[] {
  const doubts = new Map<number, Doubt>();
  pieces.forEach(({ segment, length, lean }, i) => {
    const isOverruled = lean * beliefs[i] < 0;
    const confidence = confidenceOf(beliefs[i], EVEN_BELIEF);
    if (confidence > 0.5) return;
    const name = beliefs[i] > 0 ? 'an artery' : 'a vein';
    const { x, y } = graph.segments[segment];
    const doubt = doubts.get(segment) ?? {
      place: blocks.toPhotograph({ x: x[x.length >> 1], y: y[y.length >> 1] }),
      reason: isOverruled
        ? `Taken as ${name} for the vessels it joins, against the network.`
        : `Taken as ${name}, but the evidence is weak.`,
      weight: 0,
    };
    doubt.weight += length * unit * (1 - confidence);
    doubts.set(segment, doubt);
  });
  return [...doubts.values()];
}
