import type { Delta } from "../api/types";

/** The fields that hold long Markdown text. */
export type ProseField = "description" | "verifyCriteria";

export type ProseDelta = Delta & { field: ProseField };

export const isProse = (delta: Delta): delta is ProseDelta =>
  delta.field === "description" || delta.field === "verifyCriteria";
