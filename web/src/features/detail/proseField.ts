/** The fields that hold long Markdown text. */
export type ProseField = "description" | "verifyCriteria";
