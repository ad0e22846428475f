// Imported for its effect: texts go through OHIF's i18next.
import i18next from 'i18next';
import { translateWith } from '../translate.ts';

translateWith((text) =>
  i18next.t(text, { ns: 'RetinalVessels', defaultValue: text, keySeparator: false, nsSeparator: false }),
);
