/** What an address in a ticket's text may lead to. Anything not named here stays plain text. */

export type Destination =
  { kind: "web"; url: string } | { kind: "file"; path: string } | { kind: "attachment"; id: string };

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function destinationOf(address: string): Destination | null {
  if (/^(https?:\/\/|mailto:)/i.test(address)) return { kind: "web", url: address };
  if (/^file:\/\/\//i.test(address))
    return { kind: "file", path: decoded(address.replace(/^file:\/\/(\/(?=[a-z]:))?/i, "")) };
  // These are the forms in which DoStuff and Taskboard link to an attachment.
  const [, id] =
    /^dostuff:\/\/attachments\/[^/]+\/([^/]+)$/.exec(address) ??
    /^\/?api\/attachments\/(?:[^/~]+~)?([^/]+)\/content$/.exec(address) ??
    [];
  if (id) return { kind: "attachment", id };
  // With no scheme and no host, it can only be a path.
  if (!/^[^:#/\\][^:]*(:\d+)*$/.test(address)) return null;
  return { kind: "file", path: decoded(address.startsWith(".") ? address : `./${address}`) };
}

const BARE_PATH = String.raw`(?<![\w./])(?:file:\/\/|\.\.?)\/[\p{L}\p{N}_.@%+~:\/-]*[\p{L}\p{N}_\/]`;

/** Splits a text so that every odd part is a path, or the id of a ticket with one of these prefixes. */
export function splitMentions(text: string, prefixes: string[]): string[] {
  const names = prefixes.map((prefix) => prefix.replace(/[^\p{L}\p{N}]/gu, ".")).join("|");
  return text.split(new RegExp(String.raw`(${BARE_PATH}|\b(?:${names})-\d+\b)`, "u"));
}
