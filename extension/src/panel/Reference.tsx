import React, { useState, type ReactElement } from 'react';
import { formatScore, METRIC_NAMES, METRICS } from '../../../src/evaluation/metrics.ts';
import { SCORED_CLASSES, type ScoredClass } from '../../../src/evaluation/score.ts';
import type { PhotographState } from '../store/state.ts';
import { t } from '../translate.ts';
import { CLASS_LABELS, Headings, Section } from './controls.tsx';

export function Reference({
  scores: { referenceName, values },
}: {
  scores: NonNullable<PhotographState['scores']>;
}): ReactElement {
  const [chosen, setChosen] = useState<ScoredClass>('combined');
  const names = SCORED_CLASSES.filter((name) => values[0][name]);
  const shown = names.includes(chosen) ? chosen : 'combined';
  return (
    <Section title="Against the reference" isOpen>
      <p className="rv-muted">{t('The plain networks against {name}', { name: referenceName })}</p>
      <div className="rv-row">
        {names.map((name) => (
          <button key={name} type="button" aria-pressed={name === shown} onClick={() => setChosen(name)}>
            {t(CLASS_LABELS[name])}
          </button>
        ))}
      </div>
      <table aria-label={t('Scores')}>
        <thead>
          <Headings labels={[t('TFFM'), t('Without')]} />
        </thead>
        <tbody>
          {METRIC_NAMES.map((metric) => (
            <tr key={metric}>
              <th scope="row">
                {t(METRICS[metric].label) + { share: ', %', px: ', px', count: '' }[METRICS[metric].unit]}
              </th>
              {values.map((scores, i) => {
                const value = scores[shown]?.[metric];
                return (
                  <td key={i} title={scores[shown]?.absent?.[metric]}>
                    {value === undefined ? '–' : formatScore(metric, value, METRICS[metric].unit === 'count' ? 0 : 1)}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
