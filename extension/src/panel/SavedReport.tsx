import React, { type ReactElement } from 'react';
import type { ReportContent } from '../../../src/dicom/read-sr.ts';
import { formatQuantity } from '../../../src/measure/format.ts';
import { t } from '../translate.ts';
import { Section } from './controls.tsx';

/** The values as they were stored, which a later release may no longer compute in the same way. */
export function SavedReport({ report: { values, notes } }: { report: ReportContent }): ReactElement {
  return (
    <Section title="Saved report">
      {notes.map(({ label, text }, i) => (
        <p key={i} className="rv-muted">
          {label}: {text}
        </p>
      ))}
      <dl className="rv-values" aria-label={t('Saved values')}>
        {values.map((value) => (
          <div key={value.id} title={value.flag}>
            <dt>{value.label}</dt>
            <dd>{formatQuantity(value)}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
