import React, { useSyncExternalStore, type ReactElement } from 'react';
import { RESEARCH_NOTICE } from '../../../src/product.ts';
import { BINDINGS } from '../commands/keys.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';
import { Connectivity } from './Connectivity.tsx';
import { Section, SessionContext } from './controls.tsx';
import { Corrections, Repairs } from './Corrections.tsx';
import { DisplayOptions } from './DisplayOptions.tsx';
import { Measurements } from './Measurements.tsx';
import { Reference } from './Reference.tsx';
import { SavedReport } from './SavedReport.tsx';
import { Saving } from './Saving.tsx';
import { Status } from './Status.tsx';

export function Panel({ session }: { session: Session }): ReactElement {
  useSyncExternalStore(session.subscribe, () => session.version);
  const { active: reading, isComparing } = session.screen;
  const results = (isComparing ? reading?.compared : reading?.result && [reading.result]) ?? [];
  const [result] = results;
  return (
    <SessionContext.Provider value={session}>
      <div className="rv-panel" role="region" aria-label={t('Retinal vessels')}>
        <Status reading={reading} results={results} />
        <div className="rv-scroll">
          {reading?.scores && <Reference scores={reading.scores} />}
          {reading && result && (
            <>
              <DisplayOptions result={result} />
              <Connectivity results={results} />
              {!isComparing && <Measurements reading={reading} result={result} />}
              {!isComparing && <Repairs result={result} />}
              {!isComparing && <Corrections result={result} />}
            </>
          )}
          {reading?.photograph && !isComparing && <Saving reading={reading} />}
          {reading?.report && !isComparing && <SavedReport report={reading.report} />}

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
    </SessionContext.Provider>
  );
}
