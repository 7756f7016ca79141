/** The fields that hold one plain value. `SCALARS` is generated from the server's table of fields. */

import { SCALARS } from "./types";

type Scalar = keyof typeof SCALARS;
type Format = (typeof SCALARS)[Scalar]["format"];
export type ScalarOf<F extends Format> = {
  [S in Scalar]: (typeof SCALARS)[S]["format"] extends F ? S : never;
}[Scalar];

export const SCALAR_NAMES = Object.keys(SCALARS) as Scalar[];

export function scalarsOf<F extends Format>(...formats: F[]): ScalarOf<F>[] {
  const hasFormat = (field: Scalar) => formats.some((format) => format === SCALARS[field].format);
  return SCALAR_NAMES.filter(hasFormat) as ScalarOf<F>[];
}
