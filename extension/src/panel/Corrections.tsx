import React, { type ReactElement } from 'react';
import { classEntries } from '../../../src/image/classes.ts';
import { appliedRepairs, type Reading } from '../../../src/reading/reading.ts';
import { MAX_BRUSH_RADIUS } from '../commands/index.ts';
import { brushClassOf } from '../store/correcting.ts';
import type { LiveAnalysis } from '../store/live-analysis.ts';
import type { PhotographState } from '../store/state.ts';
import { t } from '../translate.ts';
import { REPAIR_COLOURS } from '../viewport/overlay.ts';
import { Check, CLASS_LABELS, Command, Section, Stepper, ToolButton, useApp } from './controls.tsx';

const REPAIR_LABELS = { bridge: 'Bridges', 'class change': 'Class changes', speck: 'Specks dropped' };

export function Repairs({ reading }: { reading: Reading }): ReactElement | null {
  const app = useApp();
  if (!reading.proposal) return null;
  const {
    pointing: { highlight },
    display,
  } = app.store.view;
  const picked = highlight?.kind === 'repair' ? highlight.index : undefined;
  const applied = appliedRepairs(reading);
  return (
    <Section title="Review">
      <Stepper kind="doubt" label="doubtful place" />
      {reading.isRepairOn && (
        <>
          <Check
            label="Show what repair inferred"
            isOn={display.showRepairs}
            onChange={() => app.run('toggleVesselDisplay', { name: 'showRepairs' })}
          />
          <div className="rv-legend">
            {(['bridge', 'class change', 'speck'] as const).map((kind) => (
              <span key={kind}>
                <span className="rv-swatch" style={{ background: REPAIR_COLOURS[kind] }} />
                {t(REPAIR_LABELS[kind])} {applied.filter((repair) => repair.kind === kind).length}
              </span>
            ))}
          </div>
          <div className="rv-row">
            <Stepper kind="repair" label="repair" />
            <Command
              label={picked !== undefined && reading.rejected.includes(picked) ? 'Restore' : 'Reject'}
              command="rejectVesselRepair"
              disabled={picked === undefined}
            />
          </div>
        </>
      )}
    </Section>
  );
}

export function Corrections({
  state: { work },
  analysis: { masks },
}: {
  state: PhotographState;
  analysis: LiveAnalysis;
}): ReactElement {
  const app = useApp();
  const { view } = app.store;
  return (
    <Section title="Correct">
      <div className="rv-grid">
        {masks.artery && <ToolButton tool="swap" />}
        {masks.artery && <ToolButton tool="swapDownstream" />}
        <ToolButton tool="remove" />
        <ToolButton tool="join" />
        <ToolButton tool="brush" />
        <ToolButton tool="eraser" />
      </div>
      <div className="rv-row" role="group" aria-label={t('Brush and eraser')}>
        {classEntries(masks).map(([name]) => (
          <Command
            key={name}
            label={CLASS_LABELS[name]}
            command="setVesselBrush"
            options={{ name }}
            aria-pressed={brushClassOf(view, masks) === name}
          />
        ))}
        <input
          type="range"
          className="mousetrap"
          aria-label={t('Brush radius')}
          min={1}
          max={MAX_BRUSH_RADIUS}
          value={view.brush.radius}
          onChange={({ target }) => app.run('setVesselBrush', { radius: target.valueAsNumber })}
        />
      </div>
      <div className="rv-row">
        <Command label="Undo" command="undoVesselEdit" disabled={!work?.history.past.length} />
        <Command label="Redo" command="redoVesselEdit" disabled={!work?.history.future.length} />
      </div>
    </Section>
  );
}
