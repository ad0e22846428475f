import React, { useState, type ReactElement } from 'react';
import { compareMeasurements } from '../../../src/measure/compare.ts';
import { formatQuantity, formatValue } from '../../../src/measure/format.ts';
import type { Measurements as Values } from '../../../src/measure/measure.ts';
import type { Measurement } from '../../../src/measure/measurement.ts';
import { REGION_LABELS, REGIONS } from '../../../src/measure/regions.ts';
import { SIDE_NAMES } from '../../../src/measure/side.ts';
import type { Reading } from '../reading/reading.ts';
import type { Result } from '../reading/result.ts';
import { t } from '../translate.ts';
import { Check, Command, Headings, HighlightRow, Section, ToolButton, useSession } from './controls.tsx';

const HEADLINES = 'headlines';

export function Measurements({ reading, result }: { reading: Reading; result: Result }): ReactElement {
  const session = useSession();
  const [region, setRegion] = useState(HEADLINES);
  const { screen, display } = session;
  const values = result.measured?.values;
  const [left, right] = screen.shown.map((shown) => shown.result?.measured?.values);
  const isWanted = (measurement: Measurement): boolean =>
    region === HEADLINES ? measurement.isHeadline : measurement.region === region;
  const isWithheld = values?.quality?.isGradable === false && !result.draft.measureAnyway;
  // A saved result that the networks refuse gets no values, however long the reader waits.
  const isPending = values ? result.measured?.draft !== result.draft : !reading.error;
  const rows =
    left && right
      ? compareMeasurements(left, right).map(({ first, second, values: pair, unit, text, caution }) => ({
          measurement: first,
          cells: [...pair.map((value) => formatQuantity({ value, unit })), text],
          note: first.reason ?? second.reason ?? caution,
        }))
      : (values?.measurements ?? []).map((measurement) => ({
          measurement,
          cells: [formatValue(measurement)],
          note: measurement.reason ?? measurement.flag,
        }));
  return (
    <Section title="Measurements">
      {values && <Circumstances values={values} />}
      {values?.quality?.isGradable === false && (
        <Check
          label="Measure all the same"
          isOn={!isWithheld}
          onChange={() => result.change({ measureAnyway: isWithheld })}
        />
      )}
      <div className="rv-row">
        <select aria-label={t('Region')} value={region} onChange={({ target }) => setRegion(target.value)}>
          <option value={HEADLINES}>{t('Main values')}</option>
          {REGIONS.map((name) => (
            <option key={name} value={name}>
              {t(REGION_LABELS[name])}
            </option>
          ))}
        </select>
        <label className="rv-check">
          {t('µm per pixel')}
          <input
            key={`${reading.imageId} ${result.draft.micronsPerPixel}`}
            type="number"
            step="any"
            placeholder={t('auto')}
            defaultValue={result.draft.micronsPerPixel}
            onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
            onBlur={({ target }) =>
              session.run('setVesselScale', { micronsPerPixel: target.value ? target.valueAsNumber : undefined })
            }
          />
        </label>
      </div>
      <table aria-label={t('Measurements')} aria-busy={isPending} className={right ? 'rv-dense' : undefined}>
        {left && right && (
          <thead>
            <Headings labels={[...screen.shown.map(({ title }) => title), 'Δ']} />
          </thead>
        )}
        {rows
          .filter(({ measurement }) => isWanted(measurement))
          .map(({ measurement: { id, label, explanation }, cells, note }) => (
            <HighlightRow
              key={id}
              {...{ label, explanation, cells }}
              note={isWithheld ? undefined : note}
              highlight={{ kind: 'measurement', id }}
            />
          ))}
      </table>
      <Check
        label="Disc, fovea, zones and ETDRS grid"
        isOn={display.showLandmarks}
        onChange={() => session.run('toggleVesselDisplay', { name: 'showLandmarks' })}
      />
      <div className="rv-grid">
        <ToolButton tool="landmarks" />
        <ToolButton tool="leaveOut" />
      </div>
      <Command
        label="Two photographs side by side"
        command="comparePhotographs"
        aria-pressed={screen.shown.length > 1}
        disabled={screen.photographs.length < 2 || !reading.photograph}
      />
    </Section>
  );
}

/** What the values rest on, and what speaks against them. */
function Circumstances({ values: { scale, side, landmarks, quality } }: { values: Values }): ReactElement {
  const cautions = [
    quality?.isGradable === false && `${t('Not gradable.')} ${quality.reasons.join(' ')}`,
    ...(quality?.cautions ?? []),
    side.disagreement,
    landmarks.discReason,
    landmarks.foveaReason,
    scale.warning,
  ];
  return (
    <>
      <p className="rv-muted">
        {side.inferred && `${t(`Looks like a ${SIDE_NAMES[side.inferred]} eye.`)} `}
        {scale.description}.
      </p>
      {cautions.map(
        (caution, i) =>
          caution && (
            <p key={i} className="rv-caution">
              {caution}
            </p>
          ),
      )}
    </>
  );
}
