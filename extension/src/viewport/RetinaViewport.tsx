import React, { useEffect, useSyncExternalStore } from 'react';
import type { App } from '../app.ts';
import { enterPhotograph } from '../commands/navigating.ts';
import type { DisplaySet } from '../ohif/types.ts';
import { t } from '../translate.ts';
import { PhotographView } from './PhotographView.tsx';

export interface ViewportProps {
  displaySets: DisplaySet[];
  viewportOptions: { viewportId: string };
}

/** OHIF's viewport, made anew for each photograph, so that nothing of the last one can remain. */
export function RetinaViewport({ app, ...props }: ViewportProps & { app: App }): React.ReactElement {
  const { store } = app;
  useSyncExternalStore(store.subscribe, () => store.version);
  const { id, photograph, refusal } = store.get(props.displaySets[0].displaySetInstanceUID);
  useEffect(() => {
    store.setView({ pointing: {} });
    void enterPhotograph(app, id);
  }, [app, id]);

  if (photograph) return <PhotographView key={id} {...{ app, id, photograph }} viewportProps={props} />;
  return (
    <div className="rv-placeholder" role={refusal ? 'alert' : 'status'}>
      {refusal ?? t('Opening the photograph…')}
    </div>
  );
}
