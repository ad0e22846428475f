import React, { useState, type ReactElement } from 'react';
import { compareMeasurements } from '../../../src/measure/compare.ts';
import { formatQuantity, formatValue } from '../../../src/measure/format.ts';
import type { Measurements as Values } from '../../../src/measure/measure.ts';
import type { Measurement } from '../../../src/measure/measurement.ts';
import { REGION_LABELS, REGIONS } from '../../../src/measure/regions.ts';
import type { LiveAnalysis } from '../store/live-analysis.ts';
import { setScale } from '../store/measuring.ts';
import { fullTitleOf, type PhotographState } from '../store/state.ts';
import { t } from '../translate.ts';
import { Caution, Check, Command, Headings, HighlightRow, Section, ToolButton, useApp } from './controls.tsx';

const HEADLINES = 'headlines';

export function Measurements({ state, analysis }: { state: PhotographState; analysis: LiveAnalysis }): ReactElement {
  const app = useApp();
  const { store, screen } = app;
  const [region, setRegion] = useState(HEADLINES);
  const { reading, measured } = analysis;
  const [left, right] = screen.shown.map((shown) => shown.analysis?.measured?.values);
  const isPair = left !== undefined && right !== undefined;
  const isWanted = (measurement: Measurement): boolean =>
    region === HEADLINES ? measurement.isHeadline : measurement.region === region;
  const isUngradable = reading.findings?.quality.isGradable === false;
  const isWithheld = isUngradable && !reading.measureAnyway;
  const rows = isPair
    ? compareMeasurements(left, right).map(({ first, values, unit, text, notes, caution }) => ({
        measurement: first,
        cells: [
          ...values.map((value, i) => formatQuantity({ value, unit }) + (value !== undefined && notes[i] ? ' !' : '')),
          text,
        ],
        note: [...notes.map((note, i) => note && `${COLUMNS[i]}: ${note}`), caution].filter(Boolean).join(' '),
      }))
    : (measured?.values.measurements ?? []).map((measurement) => ({
        measurement,
        cells: [formatValue(measurement)],
        note: isWithheld ? undefined : (measurement.reason ?? measurement.flag),
      }));
  return (
    <Section title="Measurements" isOpen>
      <Caution text={!reading.findings && state.unmeasurable} />
      {isPair && <PairKey states={screen.shown} />}
      {isUngradable && (
        <Check
          label="Measure all the same"
          isOn={!isWithheld}
          onChange={() => store.change(state.id, { ...reading, measureAnyway: isWithheld })}
        />
      )}
      <table
        aria-label={t('Measurements')}
        aria-busy={measured?.reading !== reading && !state.unmeasurable}
        className={isPair ? 'rv-dense' : undefined}
      >
        {isPair && (
          <thead>
            <Headings labels={[...screen.shown.map(({ title }, i) => `${COLUMNS[i]}: ${title}`), 'Δ']} />
          </thead>
        )}
        {rows
          .filter(({ measurement }) => isWanted(measurement))
          .map(({ measurement: { id, label, explanation }, cells, note }) => (
            <HighlightRow key={id} {...{ label, explanation, cells, note }} highlight={{ kind: 'measurement', id }} />
          ))}
      </table>
      {measured && <Basis values={measured.values} />}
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
          {/* A number input would read 6,5 as 65, and abc as nothing. */}
          <input
            key={`${state.id} ${reading.micronsPerPixel}`}
            type="text"
            inputMode="decimal"
            size={6}
            placeholder={t('auto')}
            defaultValue={reading.micronsPerPixel}
            onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
            onBlur={({ target }) => {
              setScale(store, state.id, target.value);
              target.value = String(store.get(state.id).work?.history.present.micronsPerPixel ?? '');
            }}
          />
        </label>
      </div>
      <Check
        label="Disc, fovea, zones and ETDRS grid"
        isOn={store.view.display.showLandmarks}
        onChange={() => app.run('toggleVesselDisplay', { name: 'showLandmarks' })}
      />
      <div className="rv-grid">
        <ToolButton tool="landmarks" />
        <ToolButton tool="leaveOut" />
      </div>
      <Command
        label="Two photographs side by side"
        command="comparePhotographs"
        aria-pressed={screen.shown.length > 1}
        disabled={screen.photographIds.length < 2}
      />
    </Section>
  );
}

/** "Left" and "right" would be taken for the eyes. */
const COLUMNS = ['A', 'B'];

function PairKey({ states }: { states: PhotographState[] }): ReactElement {
  const [first, second] = states.map(
    ({ photograph }) => `${photograph?.header.PatientID} ${photograph?.header.PatientName}`,
  );
  return (
    <>
      {states.map((state, i) => (
        <p key={i} className="rv-muted">{`${COLUMNS[i]}: ${fullTitleOf(state)}`}</p>
      ))}
      <Caution text={first !== second && t('These photographs are of two different patients.')} />
    </>
  );
}

/** What the values rest on. */
function Basis({ values: { scale, landmarks } }: { values: Values }): ReactElement {
  return (
    <>
      <p className="rv-muted">{scale.description}.</p>
      <Caution text={[landmarks.discReason, landmarks.foveaReason, scale.warning].filter(Boolean).join(' ')} />
    </>
  );
}
