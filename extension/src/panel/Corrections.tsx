import React, { type ReactElement } from 'react';
import { classEntries } from '../../../src/image/classes.ts';
import { brushClassOf } from '../commands/correcting.ts';
import { MAX_BRUSH_RADIUS } from '../commands/index.ts';
import type { Result } from '../reading/result.ts';
import { t } from '../translate.ts';
import { REPAIR_COLOURS } from '../viewport/overlay.ts';
import { Check, CLASS_LABELS, Command, Section, Stepper, ToolButton, useSession } from './controls.tsx';

const REPAIR_LABELS = { bridge: 'Bridges', 'class change': 'Class changes', speck: 'Specks dropped' };

export function Repairs({ result: { draft } }: { result: Result }): ReactElement | null {
  const session = useSession();
  if (!draft.origin.output) return null;
  const { highlight } = session.pointing;
  const picked = highlight?.kind === 'repair' ? highlight.index : undefined;
  const applied = draft.origin.output.repairs.filter((_, i) => !draft.rejected.includes(i));
  return (
    <Section title="Review">
      <Stepper kind="doubt" label="doubtful place" />
      {draft.isRepairOn && (
        <>
          <Check
            label="Show what repair inferred"
            isOn={session.display.showRepairs}
            onChange={() => session.run('toggleVesselDisplay', { name: 'showRepairs' })}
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
              label={picked !== undefined && draft.rejected.includes(picked) ? 'Restore' : 'Reject'}
              command="rejectVesselRepair"
              disabled={picked === undefined}
            />
          </div>
        </>
      )}
    </Section>
  );
}

export function Corrections({ result }: { result: Result }): ReactElement {
  const session = useSession();
  return (
    <Section title="Correct">
      <div className="rv-grid">
        {result.masks.artery && <ToolButton tool="swap" />}
        {result.masks.artery && <ToolButton tool="swapDownstream" />}
        <ToolButton tool="remove" />
        <ToolButton tool="join" />
        <ToolButton tool="brush" />
        <ToolButton tool="eraser" />
      </div>
      <div className="rv-row" role="group" aria-label={t('Brush and eraser')}>
        {classEntries(result.masks).map(([name]) => (
          <Command
            key={name}
            label={CLASS_LABELS[name]}
            command="setVesselBrush"
            options={{ name }}
            aria-pressed={brushClassOf(session, result) === name}
          />
        ))}
        <input
          type="range"
          className="mousetrap"
          aria-label={t('Brush radius')}
          min={1}
          max={MAX_BRUSH_RADIUS}
          value={session.brush.radius}
          onChange={({ target }) => session.run('setVesselBrush', { radius: target.valueAsNumber })}
        />
      </div>
      <div className="rv-row">
        <Command label="Undo" command="undoVesselEdit" disabled={!result.canUndo} />
        <Command label="Redo" command="redoVesselEdit" disabled={!result.canRedo} />
      </div>
    </Section>
  );
}
