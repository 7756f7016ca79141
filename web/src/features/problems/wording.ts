/** The shape of a table of translations. It has an entry for each kind, so a new kind fails to compile. */

export type Wording = readonly [message: string, hint: string];

export type ByKind<Union extends { kind: string }, Result = Wording> = {
  [Kind in Union["kind"]]: (values: Extract<Union, { kind: Kind }>) => Result;
};

/** Returns undefined for a kind that a server of a later version has added. */
export function lookUp<Union extends { kind: string }, Result>(
  table: ByKind<Union, Result>,
  value: Union,
): Result | undefined {
  const entry = table[value.kind as Union["kind"]] as ((values: Union) => Result) | undefined;
  return entry?.(value);
}
