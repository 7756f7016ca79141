/** Turns a person's edits to a proposal into a patch, which the server applies on top of the proposal. */

import type { DeltaField, Patch, ProposedChange } from "../../api/types";

/** The new value of each edited change, by its index in the proposal. */
export type Edits = Record<number, string>;

const PLAIN: DeltaField[] = [
  "title",
  "description",
  "verifyCriteria",
  "type",
  "priority",
  "status",
  "assignee",
  "startDate",
  "dueDate",
  "branch",
];

/** Whether `Patch` has a property with this field's name. */
export const isPlain = (field: DeltaField) => PLAIN.includes(field);

/** A new tag, which may be reworded, or left out by emptying it. */
export const isNewTag = ({ field, from }: ProposedChange) => field === "tag" && from === null;

export const isAmendable = (wish: ProposedChange) => isPlain(wish.field) || isNewTag(wish);

export function amendment(wishes: ProposedChange[], edits: Edits): Patch {
  const patch: Patch = {};
  for (const [index, wish] of wishes.entries()) {
    const text = edits[index];
    if (text === undefined || text === (wish.to ?? "")) continue;
    if (wish.field === "tag") {
      patch.removeTags = [...(patch.removeTags ?? []), wish.to ?? ""];
      if (text.trim()) patch.addTags = [...(patch.addTags ?? []), text];
    } else {
      Object.assign(patch, { [wish.field]: text });
    }
  }
  return patch;
}
