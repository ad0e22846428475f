import React, { type ReactElement } from 'react';
import { mayBeMiscomputed } from '../../../src/inference/models.ts';
import { SIDE_NAMES } from '../../../src/measure/side.ts';
import { provenanceOfReading, type Reading } from '../../../src/reading/reading.ts';
import type { LiveAnalysis } from '../store/live-analysis.ts';
import { describeSave, describeSeg } from '../store/opening.ts';
import { runBehind } from '../store/segmenting.ts';
import { segHolding, unseenSegs, waitsForNetwork, type Activity, type PhotographState } from '../store/state.ts';
import { t } from '../translate.ts';
import { Caution, Command, useApp } from './controls.tsx';

const STAGES = {
  download: 'loading the network',
  start: 'starting the network',
  check: 'checking the network on this computer',
  run: 'running the network',
  trace: 'tracing vessels',
};

const Alert = ({ text }: { text?: string | false }): ReactElement | null =>
  text ? (
    <p className="rv-error" role="alert">
      {text}
    </p>
  ) : null;

/** The main actions, and what is going on. It stays in view while the rest scrolls. */
export function Status({ state, analyses }: { state?: PhotographState; analyses: LiveAnalysis[] }): ReactElement {
  const { archive, engine, screen, store } = useApp();
  if (!state) {
    const none = t(
      'No photograph is open. This mode reads ophthalmic, VL and secondary capture photographs, and no other images.',
    );
    return <div className="rv-body">{archive.failure ? <Alert text={archive.failure} /> : <p>{none}</p>}</div>;
  }
  const { activity, message, copyFailure } = state;
  const isIdle = state.photograph !== undefined && !activity;
  const [unseen] = isIdle && state.work ? unseenSegs(state) : [];
  const readings = analyses.map(({ reading }) => reading);
  return (
    <div className="rv-body">
      <div className="rv-row">
        <Command
          label={state.work ? 'Segment again' : 'Segment'}
          command="segmentVessels"
          className="rv-primary"
          disabled={!isIdle || screen.isComparing}
        />
        <Command label="Compare" command="compareVesselNetworks" aria-pressed={screen.isComparing} disabled={!isIdle} />
        <Command
          label="Export DICOM SEG"
          command="exportVessels"
          options={{ format: 'seg' }}
          disabled={!isIdle || !screen.editable}
        />
      </div>
      {activity && <Waiting state={state} activity={activity} />}
      {!activity &&
        readings.map((reading, i) => (
          <p key={i} className="rv-muted">
            {readings.length > 1 && `${t(i === 0 ? 'With' : 'Without')}: `}
            {runBehind(store, state.id, reading)?.description ?? describeOrigin(state, reading)}
          </p>
        ))}
      {isIdle && readings.length === 0 && !message?.isError && (
        <p className="rv-muted">{t('Finds arteries and veins in this browser. The photograph is sent nowhere.')}</p>
      )}
      {state.analysis && <Verdict analysis={state.analysis} />}
      <Caution
        text={
          readings.some(({ startingMasks }) => !startingMasks.artery) &&
          t('Vessels only: arteries and veins are not told apart in a red-free photograph or a SEG without classes.')
        }
      />
      <Caution
        text={
          readings.some(({ provenance }) => mayBeMiscomputed(provenance)) &&
          t(
            'This saved result does not name its backend. If release 0.3.0 or earlier made it on WebGPU, it is wrong: segment again.',
          )
        }
      />
      <Caution
        text={engine.fallback && t('WebAssembly took over from WebGPU. {reason}', { reason: engine.fallback })}
      />
      <Caution
        text={
          unseen && t('There is a saved reading that you have not seen: {details}', { details: describeSeg(unseen) })
        }
      />
      <Alert text={archive.failure} />
      <Alert text={message?.isError ? message.text : state.unreadResult} />
      <Alert
        text={
          copyFailure &&
          t('This browser could not keep your work, so save it before you leave. {reason}', { reason: copyFailure })
        }
      />
      <p role="status" className="rv-announcement">
        {message && !message.isError ? message.text : store.view.pointing.caption}
      </p>
    </div>
  );
}

/** Cancel is not where Segment was, so that a double click does not undo itself. */
function Waiting({ state, activity }: { state: PhotographState; activity: Activity }): ReactElement {
  const { progress } = useApp().engine;
  const { stage, share } = (waitsForNetwork(state) && progress) || {};
  return (
    <div className="rv-row">
      <label className="rv-muted">
        {t(activity)}
        {stage ? `: ${t(STAGES[stage])}…` : '…'}
        <progress value={share} />
      </label>
      {activity !== 'Exporting' && <Command label="Cancel" command="cancelVesselAction" className="rv-narrow" />}
    </div>
  );
}

function describeOrigin(state: PhotographState, reading: Reading): string {
  const seg = segHolding(state, reading);
  if (seg) return t('Saved result · {details}', { details: describeSeg(seg) });
  const details = describeSave(reading.saved ?? {}, provenanceOfReading(reading));
  return t(reading.saved ? 'From a saved result · {details}' : 'Kept in this browser · {details}', { details });
}

function Verdict({ analysis: { reading, measured } }: { analysis: LiveAnalysis }): ReactElement | null {
  if (!reading.findings) return null;
  const { isGradable, reasons, cautions } = reading.findings.quality;
  const tagged = reading.source.header.ImageLaterality;
  const inferred = measured?.values.side.inferred;
  const eye = tagged ? `The file says ${SIDE_NAMES[tagged]} eye.` : undefined;
  return (
    <div role="group" aria-label={t('Verdict')}>
      <p>
        <strong className={isGradable ? undefined : 'rv-ungradable'}>
          {t(isGradable ? 'Gradable.' : 'Not gradable.')}
        </strong>{' '}
        {[eye, inferred && `Looks like a ${SIDE_NAMES[inferred]} eye.`]
          .flatMap((text) => (text ? t(text) : []))
          .join(' ')}
      </p>
      <Caution text={[...reasons, ...cautions, measured?.values.side.disagreement ?? []].flat().join(' ')} />
    </div>
  );
}
