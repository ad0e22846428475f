import React, { useRef, type ReactElement } from 'react';
import { masksOfReading } from '../../../src/reading/reading.ts';
import { scoreAgainst } from '../store/measuring.ts';
import { describeSeg, openSaved, readingIn } from '../store/opening.ts';
import { fullTitleOf, hasUnsavedWork, type PhotographState, type SavedSeg } from '../store/state.ts';
import { t } from '../translate.ts';
import { Caution, Command, Section, useApp } from './controls.tsx';

const EXPORTS = [
  ['sr', 'SEG and DICOM report'],
  ['report', 'Printable report'],
  ['csv', 'CSV'],
  ['json', 'JSON'],
] as const;

export function Saving({ state }: { state: PhotographState }): ReactElement {
  const app = useApp();
  const { store } = app;
  const picker = useRef<HTMLInputElement>(null);
  const canSave = state.work !== undefined && !state.activity;
  const elsewhere = store.all.filter((other) => other.id !== state.id && hasUnsavedWork(other));
  return (
    <Section title="Save and open" isOpen>
      <Caution text={hasUnsavedWork(state) && t('Corrections are not saved yet.')} />
      <Caution
        text={elsewhere.length > 0 && t('Not saved yet: {titles}', { titles: elsewhere.map(fullTitleOf).join('; ') })}
      />
      <label className="rv-check">
        {t('Save as reader')}
        <input
          type="text"
          maxLength={64}
          placeholder={t('no name')}
          value={store.view.reader}
          onChange={({ target }) => store.setView({ reader: target.value })}
        />
      </label>
      {app.archive.canStore && (
        <Command label="Store in the archive" command="storeVessels" className="rv-primary" disabled={!canSave} />
      )}
      {state.work && (
        <div className="rv-grid">
          {EXPORTS.map(([format, label]) => (
            <Command key={format} label={label} command="exportVessels" options={{ format }} disabled={!canSave} />
          ))}
        </div>
      )}
      {state.savedSegs.map((seg) => (
        <SavedRow key={seg.SOPInstanceUID} id={state.id} seg={seg} />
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
          app.run('openVesselFiles', { files: [...(target.files ?? [])] });
          target.value = '';
        }}
      />
      <Command label="Clear the readings kept in this browser" command="clearVesselReadings" />
    </Section>
  );
}

function SavedRow({ id, seg }: { id: string; seg: SavedSeg }): ReactElement {
  const { store } = useApp();
  const masks = async (signal: AbortSignal) => masksOfReading(await readingIn(store, id, seg, signal));
  return (
    <div className="rv-saved" role="group" aria-label={t('Saved result')}>
      <span>{describeSeg(seg)}</span>
      <button type="button" onClick={() => void openSaved(store, id, seg)}>
        {t('Open')}
      </button>
      <button type="button" onClick={() => void scoreAgainst(store, id, describeSeg(seg), masks)}>
        {t('Score against')}
      </button>
    </div>
  );
}
