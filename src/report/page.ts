import Mustache from 'mustache';
import { CLASS_COLOURS, VESSEL_CLASSES, type VesselClass } from '../image/classes.ts';
import type { Point } from '../image/image.ts';
import type { Source } from '../image/photograph.ts';
import { isoDate } from '../image/photograph.ts';
import { BACKEND_LABELS, type Provenance } from '../inference/models.ts';
import { formatValue } from '../measure/format.ts';
import type { Measurements } from '../measure/measure.ts';
import type { Measurement } from '../measure/measurement.ts';
import { CLASS_LABELS } from '../measure/regional-measures.ts';
import { HALVES, REGION_LABELS } from '../measure/regions.ts';
import { SIDE_NAMES } from '../measure/side.ts';
import { PRODUCT, RESEARCH_NOTICE } from '../product.ts';
import { CELL_TEMPLATE, PAGE_TEMPLATE } from './page-template.ts';
import { warningsOf } from './rows.ts';

export interface PageInput {
  result: Measurements;
  source: Source;
  provenance: Provenance;
  /** The bare photograph as a data URL, at any size. The page draws the vessels over it. */
  picture: string;
}

/** Numbers would read as powers of the units before them. */
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const COLUMNS = ['whole', 'zone_b', 'zone_c', ...HALVES] as const;
const ROWS = [
  'width',
  'tortuosity',
  'curvature',
  'density',
  'length',
  'bifurcations',
  'bifurcation angle',
  'arcade angle',
];

/** The printable report: one page of HTML that needs no other file. */
export function reportPage({ result, source, provenance, picture }: PageInput): string {
  const { measurements, quality, scale } = result;
  const notes: string[] = [];
  const cellOf = (measurement?: Measurement): { text: string; note?: string } => {
    const note = measurement?.reason ?? measurement?.flag;
    if (note && !notes.includes(note)) notes.push(note);
    return { text: measurement ? formatValue(measurement) : '', note: note && LETTERS[notes.indexOf(note)] };
  };
  const headlines = measurements.filter(({ isHeadline }) => isHeadline);
  const isWithheld = measurements.every(({ value }) => value === undefined);
  const classes = VESSEL_CLASSES.filter(
    (name) => !isWithheld && measurements.some(({ id }) => id === `${name}_tortuosity`),
  );
  const equivalents = headlines.filter(({ id, value }) => /^cr[av]e_/.test(id) && value !== undefined);
  const { Columns: width, Rows: height } = source.header;

  const view = {
    ...{ width, height, picture, notes },
    notice: RESEARCH_NOTICE,
    software: `${PRODUCT.name} ${PRODUCT.version}`,
    facts: factsOf(result, source, provenance),
    warning: [...(quality?.reasons ?? []), ...warningsOf(result)].join(' '),
    scale: scale.description,
    lines: linesOf(result, equivalents, Math.max(width, height) / 700),
    headlines: headlines.map((measurement) => ({ label: measurement.label, ...cellOf(measurement) })),
    trunks: equivalents.map(({ label, evidence }) => ({
      label,
      widths: evidence.lines.map((line) => line.label?.replace(' ', '\u00a0')).join(', '),
    })),
    tables: classes.map((name) => ({
      title: CLASS_LABELS[name],
      columns: COLUMNS.map((region) => REGION_LABELS[region]),
      rows: ROWS.map((row) => {
        const inRow = measurements.filter(
          ({ id }) => id.startsWith(`${name}_${row.replace(' ', '_')}_`) || id === `${name}_${row}`,
        );
        return {
          label: row[0].toUpperCase() + row.slice(1),
          cells: COLUMNS.map((region) =>
            cellOf(inRow.find((one) => one.region === region && one.label === inRow[0].label)),
          ),
        };
      }),
    })),
  };
  return Mustache.render(PAGE_TEMPLATE, view, { cell: CELL_TEMPLATE });
}

function factsOf({ side, quality }: Measurements, { header, frame }: Source, provenance: Provenance): object[] {
  const eye = side.tagged ? SIDE_NAMES[side.tagged] : side.inferred && `${SIDE_NAMES[side.inferred]} (inferred)`;
  const steps = [
    provenance.backend && BACKEND_LABELS[provenance.backend],
    provenance.isRepaired && 'repaired',
    provenance.isEdited && 'corrected by the reader',
  ];
  const facts = {
    Patient: header.PatientName?.replaceAll('^', ' ').replaceAll('=', ' / '),
    'Patient ID': header.PatientID,
    Born: isoDate(header.PatientBirthDate),
    'Study date': isoDate(header.StudyDate),
    Eye: eye,
    Picture: [header.SeriesDescription, header.NumberOfFrames > 1 && `frame ${frame}`].filter(Boolean).join(', '),
    Quality: quality ? (quality.isGradable ? 'gradable' : 'not gradable') : 'not assessed',
    Masks: [`${provenance.algorithm} ${provenance.version}`, ...steps].filter(Boolean).join(', '),
  };
  return Object.entries(facts).map(([name, text]) => ({ name, text: text || '–' }));
}

function linesOf({ vessels, guides }: Measurements, equivalents: Measurement[], hairline: number): object[] {
  const line = (points: Point[], colour: string, thickness: number) => ({
    points: points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(' '),
    colour,
    thickness: thickness.toFixed(1),
  });
  const colourOf = (name: VesselClass): string => `rgb(${CLASS_COLOURS[name].join()})`;
  const trunks = equivalents.flatMap(({ evidence }) => evidence.lines);
  return [
    ...Object.values(guides)
      .flat()
      .map((points: Point[]) => line(points, '#fffb', hairline)),
    ...trunks.map(({ points, width = 0 }) => line(points, '#ff0', width + 3 * hairline)),
    ...vessels.map(({ points, width, vesselClass, isLeftOut }) =>
      line(points, isLeftOut ? '#999' : colourOf(vesselClass), Math.max(hairline, width ?? 0)),
    ),
  ];
}
