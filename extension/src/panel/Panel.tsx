import React, { useSyncExternalStore, type ReactElement } from 'react';
import { RESEARCH_NOTICE } from '../../../src/product';
import { BINDINGS } from '../commands/keys';
import { t } from '../ohif/translate';
import type { Session } from '../reading/session';
import { Connectivity } from './Connectivity';
import { Section, SessionContext } from './controls';
import { Corrections, Repairs } from './Corrections';
import { DisplayOptions } from './DisplayOptions';
import { Measurements } from './Measurements';
import { Reference } from './Reference';
import { SavedReport } from './SavedReport';
import { Saving } from './Saving';
import { Status } from './Status';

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
