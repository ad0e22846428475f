import React, { useRef, type ReactElement } from 'react';
import { scoreAgainst } from '../commands/measuring.ts';
import { describeSaved, masksOfSaved, openSaved } from '../commands/opening.ts';
import type { Reading } from '../reading/reading.ts';
import { t } from '../translate.ts';
import { Command, Section, useSession } from './controls.tsx';

const EXPORTS = { sr: 'SEG and DICOM report', report: 'Printable report', csv: 'CSV', json: 'JSON' };

export function Saving({ reading }: { reading: Reading }): ReactElement {
  const session = useSession();
  const picker = useRef<HTMLInputElement>(null);
  const canSave = reading.result !== undefined && !reading.activity;
  const elsewhere = session.readings.unsaved().filter((other) => other !== reading);
  return (
    <Section title="Save and open" isOpen>
      {reading.hasUnsavedWork && <p className="rv-caution">{t('Corrections are not saved yet.')}</p>}
      {elsewhere.length > 0 && (
        <p className="rv-caution">
          {t('Not saved yet: {titles}', { titles: elsewhere.map(({ title }) => title).join('; ') })}
        </p>
      )}
      {session.archive.canStore && (
        <Command label="Store in the archive" command="storeVessels" className="rv-primary" disabled={!canSave} />
      )}
      {reading.result && (
        <div className="rv-grid">
          {Object.entries(EXPORTS).map(([format, label]) => (
            <Command key={format} label={label} command="exportVessels" options={{ format }} disabled={!canSave} />
          ))}
        </div>
      )}
      {reading.saved.map((saved) => (
        <div key={saved.SOPInstanceUID} className="rv-saved" role="group" aria-label={t('Saved result')}>
          <span>{describeSaved(saved)}</span>
          <button type="button" onClick={() => void openSaved(session, reading, saved)}>
            {t('Open')}
          </button>
          <button
            type="button"
            onClick={() =>
              void scoreAgainst(
                session,
                reading,
                describeSaved(saved),
                async () => (await masksOfSaved(session, reading, saved)).masks,
              )
            }
          >
            {t('Score against')}
          </button>
        </div>
      ))}
      <button type="button" onClick={() => picker.current?.click()}>
        {t('Open photographs, a SEG or a reference mask…')}
      </button>
      <input
        ref={picker}
        type="file"
        hidden
        multiple
        onChange={({ target }) => {
          session.run('openVesselFiles', { files: [...(target.files ?? [])] });
          target.value = '';
        }}
      />
    </Section>
  );
}
