import React, { type ReactElement } from 'react';
import { mayBeMiscomputed } from '../../../src/inference/models.ts';
import type { Reading } from '../reading/reading.ts';
import type { Result } from '../reading/result.ts';
import { t } from '../translate.ts';
import { Command, useSession } from './controls.tsx';

const STAGES = {
  download: 'loading the network',
  start: 'starting the network',
  check: 'checking the network on this computer',
  run: 'running the network',
  trace: 'tracing vessels',
};

/** The main actions, and what is going on. It stays in view while the rest scrolls. */
export function Status({ reading, results }: { reading?: Reading; results: Result[] }): ReactElement {
  const { archive, engine, screen, announcement } = useSession();
  const failure = archive.failure && (
    <p className="rv-error" role="alert">
      {archive.failure}
    </p>
  );
  if (!reading && failure) return <div className="rv-body">{failure}</div>;
  if (!reading) {
    return (
      <p className="rv-body">
        {t(
          'No photograph is open. This mode reads ophthalmic, VL and secondary capture photographs, and no other images.',
        )}
      </p>
    );
  }
  const isIdle = reading.photograph !== undefined && !reading.activity;
  const { stage, share } = (reading.waitsForNetwork && engine.progress) || {};
  return (
    <div className="rv-body">
      <div className="rv-row">
        {reading.waitsForNetwork ? (
          <Command label="Cancel" command="cancelVesselAction" />
        ) : (
          <Command
            label={reading.result ? 'Segment again' : 'Segment'}
            command="segmentVessels"
            className="rv-primary"
            disabled={!isIdle || screen.isComparing}
          />
        )}
        <Command label="Compare" command="compareVesselNetworks" aria-pressed={screen.isComparing} disabled={!isIdle} />
        <Command
          label="Export DICOM SEG"
          command="exportVessels"
          options={{ format: 'seg' }}
          disabled={!isIdle || !screen.editable}
        />
      </div>
      {reading.activity && (
        <label className="rv-muted">
          {t(reading.activity)}
          {stage ? `: ${t(STAGES[stage])}…` : '…'}
          <progress value={share} />
        </label>
      )}
      {!reading.activity &&
        results.map(({ draft: { origin } }, i) => (
          <p key={i} className="rv-muted">
            {results.length > 1 && `${t(i === 0 ? 'With' : 'Without')}: `}
            {origin.description}
          </p>
        ))}
      {isIdle && results.length === 0 && !reading.error && (
        <p className="rv-muted">{t('Finds arteries and veins in this browser. The photograph is sent nowhere.')}</p>
      )}
      {results.length > 0 && !results[0].masks.artery && (
        <p className="rv-caution">
          {t('Vessels only: arteries and veins are not told apart in a red-free photograph or a SEG without classes.')}
        </p>
      )}
      {results.some(({ provenance }) => mayBeMiscomputed(provenance)) && (
        <p className="rv-caution">
          {t(
            'This saved result does not name its backend. If release 0.3.0 or earlier made it on WebGPU, it is wrong: segment again.',
          )}
        </p>
      )}
      {engine.fallback !== undefined && (
        <p className="rv-caution">{t('WebAssembly took over from WebGPU. {reason}', { reason: engine.fallback })}</p>
      )}
      {failure}
      {reading.error && (
        <p className="rv-error" role="alert">
          {reading.error}
        </p>
      )}
      <p role="status" className="rv-announcement">
        {announcement}
      </p>
    </div>
  );
}
