import { refusals } from "../i18n/refusals";
import { ApiError } from "../platform";

/** The server's messages start in lower case, because a terminal prints them after "error:". */
export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Returns the message and hint to show for an error, translated if there is a translation. */
export function describeError(error: unknown): { text: string; hint: string | null } {
  const translated = error instanceof ApiError && refusals[error.code];
  if (translated) return translated;
  return {
    text: capitalised(error instanceof Error ? error.message : String(error)),
    hint: error instanceof ApiError && error.hint ? capitalised(error.hint) : null,
  };
}
