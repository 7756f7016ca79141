/** Turns a person's edits to a proposal into a patch, which the server applies on top of the proposal. */

import { scalarsOf } from "../../api/scalars";
import type { FieldKind, Patch, ProposedChange } from "../../api/types";

/** The new value of each edited change, by its index in the proposal. */
export type Edits = Record<number, string>;

const PATCH_FIELDS: FieldKind[] = [
  ...scalarsOf("Title", "Prose", "Type", "Priority", "Name", "Date"),
  "status",
];

/** Whether `Patch` has a property with this field's name. */
export const isPatchField = (field: FieldKind) => PATCH_FIELDS.includes(field);

/** A new tag, which may be reworded, or left out by emptying it. */
export const isNewTag = ({ field, from }: ProposedChange) => field === "tag" && from === null;

export const isAmendable = (change: ProposedChange) => isPatchField(change.field) || isNewTag(change);

export function amendment(changes: ProposedChange[], edits: Edits): Patch {
  const patch: Patch = {};
  for (const [index, change] of changes.entries()) {
    const text = edits[index];
    if (text === undefined || text === (change.to ?? "")) continue;
    if (change.field === "tag") {
      patch.removeTags = [...(patch.removeTags ?? []), change.to ?? ""];
      if (text.trim()) patch.addTags = [...(patch.addTags ?? []), text];
    } else {
      Object.assign(patch, { [change.field]: text });
    }
  }
  return patch;
}
