import React, { useSyncExternalStore, type ReactElement } from 'react';
import { RESEARCH_NOTICE } from '../../../src/product.ts';
import type { App } from '../app.ts';
import { BINDINGS } from '../commands/keys.ts';
import { reportOn, segHolding } from '../store/state.ts';
import { t } from '../translate.ts';
import { Connectivity } from './Connectivity.tsx';
import { AppContext, Section } from './controls.tsx';
import { Corrections, Repairs } from './Corrections.tsx';
import { DisplayOptions } from './DisplayOptions.tsx';
import { Measurements } from './Measurements.tsx';
import { Reference } from './Reference.tsx';
import { SavedReport } from './SavedReport.tsx';
import { Saving } from './Saving.tsx';
import { Status } from './Status.tsx';

export function Panel({ app }: { app: App }): ReactElement {
  const { store, screen } = app;
  useSyncExternalStore(store.subscribe, () => store.version);
  const { active: state, editable, isComparing } = screen;
  const analyses = (isComparing ? state?.compared : state?.analysis && [state.analysis]) ?? [];
  const [analysis] = analyses;
  const report =
    editable && reportOn(editable, (segHolding(editable, analysis.reading) ?? analysis.reading.saved)?.SOPInstanceUID);
  return (
    <AppContext.Provider value={app}>
      <div className="rv-panel" role="region" aria-label={t('Retinal vessels')}>
        <Status state={state} analyses={analyses} />
        <div className="rv-scroll">
          {state?.scores && <Reference scores={state.scores} />}
          {editable && (
            <>
              <Measurements state={editable} analysis={analysis} />
              <Corrections state={editable} analysis={analysis} />
              <Repairs reading={analysis.reading} />
            </>
          )}
          {analysis && <Connectivity analyses={analyses} />}
          {analysis && <DisplayOptions masks={analysis.masks} />}
          {state?.photograph && !isComparing && <Saving state={state} />}
          {report && <SavedReport report={report} />}

          <Section title="Keys">
            <dl className="rv-keys">
              {BINDINGS.map(({ keys, label }) => (
                <React.Fragment key={keys}>
                  <dt>
                    <kbd>{keys.replace('mod', 'ctrl/⌘')}</kbd>
                  </dt>
                  <dd>{t(label)}</dd>
                </React.Fragment>
              ))}
            </dl>
          </Section>
        </div>
        <p className="rv-notice">{t(RESEARCH_NOTICE)}</p>
      </div>
    </AppContext.Provider>
  );
}
