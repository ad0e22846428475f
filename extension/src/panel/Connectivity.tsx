import React, { type ReactElement } from 'react';
import type { ConnectivityMetrics } from '../../../src/graph/connectivity.ts';
import { classEntries } from '../../../src/image/classes.ts';
import type { LiveAnalysis } from '../store/live-analysis.ts';
import { t } from '../translate.ts';
import { Check, CLASS_LABELS, Headings, HighlightRow, Section, Stepper, useApp } from './controls.tsx';

const ROWS: Record<keyof ConnectivityMetrics, [label: string, explanation: string]> = {
  components: ['Components', 'Separate pieces. A retina has only a few.'],
  largestTreeShare: ['Largest tree, %', 'Share of the length that is in the largest piece.'],
  length: ['Length, px', 'Total length of the smoothed centrelines.'],
  loops: ['Loops', 'Closed rings. True vessel trees have none.'],
  bifurcations: ['Bifurcations', 'Places where a vessel divides.'],
  crossings: ['Crossings', 'Places where an artery and a vein pass each other.'],
  looseEnds: ['Loose ends', 'Vessels that stop inside the field: tips and breaks.'],
};

/** @param analyses One, or with and without TFFM. */
export function Connectivity({ analyses }: { analyses: LiveAnalysis[] }): ReactElement {
  const app = useApp();
  const names = classEntries(analyses[0].masks).map(([name]) => name);
  const isComparing = analyses.length > 1;
  const cellsOf = (metric: keyof ConnectivityMetrics): string[] =>
    names.flatMap((name) => {
      const [factor, digits] = metric === 'largestTreeShare' ? [100, 1] : [1, 0];
      // Rounded first, so that the difference shown is that of the figures shown.
      const values = analyses.map(({ connectivity }) =>
        Number(((connectivity?.classes[name]?.metrics[metric] ?? NaN) * factor).toFixed(digits)),
      );
      const show = (value: number, sign = ''): string =>
        Number.isNaN(value) ? '–' : (value > 0 ? sign : '') + value.toFixed(digits);
      return [...values.map((value) => show(value)), ...(isComparing ? [show(values[0] - values[1], '+')] : [])];
    });
  const { isRepairOn, proposal } = analyses[0].reading;
  return (
    <Section title="Connectivity" isOpen>
      <table
        aria-label={t('Connectivity')}
        aria-busy={analyses.some((analysis) => analysis.analysedRevision !== analysis.revision)}
        className={isComparing ? 'rv-dense' : undefined}
      >
        <thead>
          <tr>
            <td />
            {names.map((name) => (
              <th key={name} scope="colgroup" colSpan={isComparing ? 3 : 1}>
                {t(CLASS_LABELS[name])}
              </th>
            ))}
          </tr>
          {isComparing && <Headings labels={names.flatMap(() => [t('TFFM'), t('Without'), 'Δ'])} />}
        </thead>
        {Object.entries(ROWS).map(([key, [label, explanation]]) => {
          const metric = key as keyof ConnectivityMetrics;
          return (
            <HighlightRow
              key={metric}
              {...{ label, explanation }}
              highlight={{ kind: 'metric', metric }}
              cells={cellsOf(metric)}
            />
          );
        })}
      </table>
      {proposal && (
        <Check
          label={isComparing ? 'Repair gaps and classes in both' : 'Repair gaps and classes'}
          isOn={isRepairOn}
          onChange={() => app.run('toggleVesselRepair')}
        />
      )}
      <Stepper kind="fragment" label="fragment" />
    </Section>
  );
}
