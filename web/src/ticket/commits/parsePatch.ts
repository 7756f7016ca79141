/**
 * Parses git's unified diff. A truncated diff may end in the middle of a hunk, which `parsePatch` rejects.
 * So `parsePatch` reads only the file headers, and the hunks are parsed here.
 */

import { parsePatch, type StructuredPatch } from "diff";

export interface Line {
  kind: "added" | "removed" | "kept" | "hunk";
  /** The line number: in the old file for a removed line, and otherwise in the new file. */
  number?: number;
  text: string;
}

export type FilePatch = Partial<StructuredPatch> & { path: string; lines: Line[] };

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

function readLines(source: string[]): Line[] {
  let oldLine = 0;
  let newLine = 0;
  return source.map((line): Line => {
    const text = line.slice(1).replace(/\r$/, "");
    if (line.startsWith("+")) return { kind: "added", number: newLine++, text };
    if (line.startsWith("-")) return { kind: "removed", number: oldLine++, text };
    if (line.startsWith(" ")) {
      oldLine += 1;
      return { kind: "kept", number: newLine++, text };
    }
    const hunk = HUNK.exec(line);
    if (hunk) {
      oldLine = Number(hunk[1]);
      newLine = Number(hunk[2]);
    }
    return { kind: "hunk", text: line };
  });
}

function readFile(text: string): FilePatch {
  const [header = "", ...hunks] = text.split(/\n(?=@@ )/);
  const [file] = parsePatch(header);
  const names = [file?.oldFileName, file?.newFileName].flatMap((name) =>
    name && name !== "/dev/null" ? [name.replace(/^[ab]\//, "")] : [],
  );
  return {
    ...file,
    path: [...new Set(names)].join(" → ") || (header.split("\n")[0] ?? ""),
    lines: readLines(hunks.flatMap((hunk) => hunk.split("\n")).filter(Boolean)),
  };
}

export const readPatch = (patch: string): FilePatch[] =>
  patch
    .split(/\n(?=diff --git )/)
    .filter((text) => text.trim())
    .map(readFile);

/** Spells out the characters that would hide or reorder the code around them. */
export const escapeControls = (text: string) =>
  text.replace(
    /(?!\t)[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`,
  );
