import React, { type ReactElement } from 'react';
import { classEntries, type Rgb, type VesselClass, type VesselMasks } from '../../../src/image/classes.ts';
import type { ClassLook } from '../store/view.ts';
import { t } from '../translate.ts';
import { css, DIFFERENCES, PALETTES } from '../viewport/palettes.ts';
import { MARKERS } from '../viewport/pen.ts';
import { Check, CLASS_LABELS, Section, useApp } from './controls.tsx';

const COLOURINGS = { class: 'By class', component: 'By component', difference: 'Difference' } as const;

const Swatch = ({ colour }: { colour: Rgb }): ReactElement => (
  <span className="rv-swatch" style={{ background: css(colour) }} />
);

export function DisplayOptions({ masks }: { masks: VesselMasks }): ReactElement {
  const { store, screen } = useApp();
  const { display } = store.view;
  const setLook = (name: VesselClass, change: Partial<ClassLook>): void =>
    store.setDisplay({ classes: { ...display.classes, [name]: { ...display.classes[name], ...change } } });
  const colourings = (['class', 'component', 'difference'] as const).filter(
    (name) => name !== 'difference' || screen.isComparing,
  );
  return (
    <Section title="Display" isOpen>
      <div className="rv-row" role="group" aria-label={t('Colouring')}>
        {colourings.map((colouring) => (
          <button
            key={colouring}
            type="button"
            aria-pressed={display.colouring === colouring}
            onClick={() => store.setDisplay({ colouring, isHidden: false })}
          >
            {t(COLOURINGS[colouring])}
          </button>
        ))}
      </div>
      {display.colouring === 'difference' ? (
        <div className="rv-legend">
          {DIFFERENCES.map(({ label, colour }) => (
            <span key={label}>
              <Swatch colour={colour} />
              {t(label)}
            </span>
          ))}
        </div>
      ) : (
        classEntries(masks).map(([name]) => {
          const { isVisible, opacity, isOutlined } = display.classes[name];
          return (
            <div key={name} className="rv-class" role="group" aria-label={t(CLASS_LABELS[name])}>
              <Check
                label={CLASS_LABELS[name]}
                isOn={isVisible}
                onChange={() => setLook(name, { isVisible: !isVisible })}
              >
                <Swatch colour={PALETTES[display.palette][name]} />
              </Check>
              <input
                type="range"
                className="mousetrap"
                aria-label={t('Opacity')}
                min={0.05}
                max={1}
                step={0.05}
                value={opacity}
                onChange={({ target }) => setLook(name, { opacity: target.valueAsNumber })}
              />
              <Check label="Outline" isOn={isOutlined} onChange={() => setLook(name, { isOutlined: !isOutlined })} />
            </div>
          );
        })
      )}
      <div className="rv-legend">
        <Check
          label="Markers"
          isOn={display.showMarkers}
          onChange={() => store.setDisplay({ showMarkers: !display.showMarkers })}
        />
        {Object.values(MARKERS).map(({ label, path, colour }) => (
          <span key={label}>
            <svg viewBox="-6 -6 12 12" aria-hidden>
              <path d={path} stroke={colour} />
            </svg>
            {t(label)}
          </span>
        ))}
      </div>
      <div className="rv-legend">
        <Check
          label="Colour-blind-safe colours"
          isOn={display.palette !== 'standard'}
          onChange={() =>
            store.setDisplay({ palette: display.palette === 'standard' ? 'colourBlindSafe' : 'standard' })
          }
        />
        <Check
          label="Photograph only"
          isOn={display.isHidden}
          onChange={() => store.setDisplay({ isHidden: !display.isHidden })}
        />
      </div>
    </Section>
  );
}
