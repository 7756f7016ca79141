/** How to read a sync's status. The page and the VS Code extension both use this, so that they agree. */

import type { Destination, Problem, SyncStatus } from "./types";

/** After this long, a cycle is said to be waiting for the remote. */
export const SLOW_MS = 2000;

const DEFAULT_LOG_REF = "refs/dostuff/log";
const DEFAULT_BRIDGE_REF = "refs/dostuff/state";

/** Returns why the last cycle failed. Waiting for a person's confirmation is not a failure. */
export const failureOf = ({ error, join }: SyncStatus): Problem | null => (join ? null : error);

/** The parts of a destination that differ from the usual, which a person must see before agreeing. */
export function unusualParts({ url, pushUrls, logRef, bridgeRef }: Destination) {
  return {
    pushUrls: pushUrls.every((pushUrl) => pushUrl === url) ? [] : pushUrls,
    logRef: logRef === DEFAULT_LOG_REF ? null : logRef,
    bridgeRef: bridgeRef === DEFAULT_BRIDGE_REF ? null : bridgeRef,
  };
}

/** Spells out line breaks and invisible characters, which could make one URL look like another. */
export const escapeInvisible = (text: string) =>
  text.replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
