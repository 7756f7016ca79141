import type { ApiError } from "../../platform";
import type { ErrorWords } from "../../state/errors";
import { CAUSES } from "./causes";
import { CODES } from "./codes";
import { lookUp } from "./wording";

/** The English messages of these codes name no path, remote or reason, so the Chinese leaves nothing out. */
const CODES_WITHOUT_DETAILS = ["other-user", "no-repo", "crowded", "cancelled"];

/** Returns null for a problem that the page worded itself, or that only a later version knows. */
export function inChinese({ cause, code, message }: ApiError): ErrorWords | null {
  const wording = cause ? lookUp(CAUSES, cause) : CODES[code];
  if (!wording) return null;
  const [text, hint] = wording;
  // Without a cause, the folder or git's own words are to be had only from the English message.
  const needsOriginal = !cause && !CODES_WITHOUT_DETAILS.includes(code);
  return { text, hint: needsOriginal ? `${hint}。详情：${message}` : hint };
}
