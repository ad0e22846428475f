const STORAGE = '1.2.840.10008.5.1.4.1.1';

export const SECONDARY_CAPTURE = `${STORAGE}.7`;
export const SEGMENTATION = `${STORAGE}.66.4`;
export const LABEL_MAP_SEGMENTATION = `${STORAGE}.66.7`;
export const COMPREHENSIVE_SR = `${STORAGE}.88.33`;

export const SEGMENTATION_CLASSES = [SEGMENTATION, LABEL_MAP_SEGMENTATION];

/** Ophthalmic photographs of 8 and 16 bits, VL photographs, and secondary captures of one or many frames. */
export const PHOTOGRAPH_CLASSES = [
  `${STORAGE}.77.1.5.1`,
  `${STORAGE}.77.1.5.2`,
  `${STORAGE}.77.1.4`,
  SECONDARY_CAPTURE,
  `${STORAGE}.7.2`,
  `${STORAGE}.7.3`,
  `${STORAGE}.7.4`,
];

/** Wide Field Ophthalmic Photography, in stereographic projection or with 3D coordinates. */
export const WIDE_FIELD_CLASSES = [`${STORAGE}.77.1.5.5`, `${STORAGE}.77.1.5.6`];

/** The modalities that those classes carry when they hold a fundus photograph. */
export const PHOTOGRAPH_MODALITIES = ['OP', 'XC', 'OT', 'SC'];

/** What a reading is saved as. */
export const RESULT_CLASSES = [...SEGMENTATION_CLASSES, COMPREHENSIVE_SR];
