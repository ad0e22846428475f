import React, { useEffect, useSyncExternalStore } from 'react';
import { arrive } from '../commands/opening.ts';
import type { DisplaySet } from '../ohif/types.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';
import { PhotographView } from './PhotographView.tsx';

export interface ViewportProps {
  displaySets: DisplaySet[];
  viewportOptions: { viewportId: string };
}

/** OHIF's viewport, made anew for each photograph, so that nothing of the last one can remain. */
export function RetinaViewport({ session, ...props }: ViewportProps & { session: Session }): React.ReactElement {
  useSyncExternalStore(session.subscribe, () => session.version);
  const reading = session.readings.get(props.displaySets[0].displaySetInstanceUID);
  useEffect(() => {
    Object.assign(session, { pointing: {}, announcement: '' });
    if (reading) void arrive(session, reading);
  }, [session, reading]);

  if (reading?.photograph) {
    return (
      <PhotographView
        key={reading.imageId}
        {...{ session, reading, photograph: reading.photograph }}
        viewportProps={props}
      />
    );
  }
  return (
    <div className="rv-placeholder" role={reading?.refusal ? 'alert' : 'status'}>
      {reading?.refusal ?? t('Opening the photograph…')}
    </div>
  );
}
