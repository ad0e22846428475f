import React, { createContext, useContext, type ReactElement, type ReactNode } from 'react';
import type { App } from '../app.ts';
import type { CommandName, CommandOptions } from '../app.ts';
import { BINDINGS, TOOLS } from '../commands/keys.ts';
import type { StopKind } from '../store/reviewing.ts';
import type { Highlight, Tool } from '../store/view.ts';
import { t } from '../translate.ts';

export const AppContext = createContext<App | undefined>(undefined);

export function useApp(): App {
  const app = useContext(AppContext);
  if (!app) throw new Error('The panel is outside the viewer.');
  return app;
}

export const Caution = ({ text }: { text?: string | false }): ReactElement | null =>
  text ? <p className="rv-caution">{text}</p> : null;

/** Sections stay as the reader left them, from one photograph to the next. */
const toggled = new Map<string, boolean>();

export function Section({
  title,
  isOpen,
  children,
}: {
  title: string;
  isOpen?: boolean;
  children: ReactNode;
}): ReactElement {
  return (
    <details
      className="rv-section"
      open={toggled.get(title) ?? isOpen}
      onToggle={({ currentTarget }) => toggled.set(title, currentTarget.open)}
    >
      <summary>{t(title)}</summary>
      <div className="rv-body">{children}</div>
    </details>
  );
}

interface CommandProps<Name extends CommandName> extends React.ButtonHTMLAttributes<HTMLButtonElement> {
  label: string;
  command: Name;
  options?: CommandOptions<Name>;
}

/** A button that runs a command, and names its key. */
export function Command<Name extends CommandName>({
  label,
  command,
  options,
  ...button
}: CommandProps<Name>): ReactElement {
  const app = useApp();
  const { keys } =
    BINDINGS.find(
      (one) => one.commandName === command && JSON.stringify(one.commandOptions) === JSON.stringify(options),
    ) ?? {};
  return (
    <button
      type="button"
      title={keys && t('Key: {keys}', { keys })}
      onClick={() => app.run(command, options)}
      {...button}
    >
      {t(label)}
    </button>
  );
}

export function ToolButton({ tool }: { tool: Tool }): ReactElement {
  return (
    <Command
      label={TOOLS[tool].label}
      command="chooseVesselTool"
      options={{ tool }}
      aria-pressed={useApp().store.view.tool === tool}
    />
  );
}

export function Stepper({ kind, label }: { kind: StopKind; label: string }): ReactElement {
  return (
    <div className="rv-row">
      <Command
        label="‹"
        aria-label={t(`Previous ${label}`)}
        className="rv-narrow"
        command="stepThroughVessels"
        options={{ kind, step: -1 }}
      />
      <Command label={`Next ${label}`} command="stepThroughVessels" options={{ kind, step: 1 }} />
    </div>
  );
}

export function Check({
  label,
  isOn,
  onChange,
  children,
}: {
  label: string;
  isOn: boolean;
  onChange(): void;
  children?: ReactNode;
}): ReactElement {
  return (
    <label className="rv-check">
      {/* OHIF ignores keys typed in inputs, unless they carry this class. */}
      <input type="checkbox" className="mousetrap" checked={isOn} onChange={onChange} />
      {children}
      {t(label)}
    </label>
  );
}

interface RowProps {
  label: string;
  explanation: string;
  highlight: Highlight;
  cells: string[];
  note?: string;
}

/** A table row that lights up what it counts. */
export function HighlightRow({ label, explanation, highlight, cells, note }: RowProps): ReactElement {
  const { store } = useApp();
  const isPicked = JSON.stringify(store.view.pointing.highlight) === JSON.stringify(highlight);
  return (
    <tbody
      className={isPicked ? 'rv-pickable rv-picked' : 'rv-pickable'}
      onClick={() => store.point({ highlight: isPicked ? undefined : highlight })}
    >
      <tr>
        <th scope="row">
          <button type="button" aria-pressed={isPicked} title={t(explanation)}>
            {t(label)}
          </button>
        </th>
        {cells.map((cell, i) => (
          <td key={i}>{cell}</td>
        ))}
      </tr>
      {(highlight.kind === 'metric' || isPicked || note) && (
        <tr>
          <td colSpan={cells.length + 1} className="rv-explanation">
            {(highlight.kind === 'metric' || isPicked) && t(explanation)}{' '}
            {note && <span className="rv-caution">{note}</span>}
          </td>
        </tr>
      )}
    </tbody>
  );
}

export function Headings({ labels }: { labels: string[] }): ReactElement {
  return (
    <tr>
      <td />
      {labels.map((label, i) => (
        <th key={i} scope="col">
          {label}
        </th>
      ))}
    </tr>
  );
}

export const CLASS_LABELS = { artery: 'Arteries', vein: 'Veins', vessel: 'Vessels', combined: 'Combined' };
