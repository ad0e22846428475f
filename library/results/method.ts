import { isDeepStrictEqual } from 'node:util';
import { MODEL_NAMES, MODELS } from '../../src/inference/models.ts';

/** What all the results in one table have in common. The scale is not part of it, since cameras differ. */
export interface Method {
  version: string;
  /** The checksums of the vessel and disc networks. */
  networks?: string[];
  repair?: boolean;
}

export function isAlike(a: Method, b: Method): boolean {
  return isDeepStrictEqual(a, b);
}

/** Such as "repair off instead of repair on". */
export function describeDifference(one: Method, other: Method): string {
  const [ones, others] = [one, other].map(describe);
  const only = (these: string[], those: string[]): string =>
    these.filter((part) => !those.includes(part)).join(' and ');
  return `${only(ones, others)} instead of ${only(others, ones)}`;
}

function describe({ version, networks = [], repair }: Method): string[] {
  const [vessels, disc] = networks;
  const shipped = MODEL_NAMES.find((name) => MODELS[name].sha256 === vessels);
  const short = (sha256: string): string => `sha256:${sha256.slice(0, 16)}`;
  return [
    `release ${version}`,
    ...(vessels ? [`the model ${shipped ?? short(vessels)}`, `the disc network ${short(disc)}`] : []),
    ...(repair === undefined ? [] : [`repair ${repair ? 'on' : 'off'}`]),
  ];
}
