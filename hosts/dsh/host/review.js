/** A review in the few lines that fit DSH's approval prompt. */

/** @typedef {import("../../../web/src/api/types").FullReview} Review */

const MOST_ITEMS = 5;
const MOST_CHARS = 160;

/** @param {string} text */
function short(text) {
  const line = [...text.trim().replace(/\s+/g, " ")];
  return line.length > MOST_CHARS ? `${line.slice(0, MOST_CHARS).join("")}…` : line.join("");
}

/**
 * @param {string} heading
 * @param {string[]} items
 * @returns {string[]} One line, or none if there are no items.
 */
function row(heading, items) {
  if (items.length === 0) return [];
  const more = items.length > MOST_ITEMS ? [`${items.length - MOST_ITEMS} more on the board`] : [];
  return [`${heading}: ${[...items.slice(0, MOST_ITEMS).map(short), ...more].join("; ")}`];
}

/**
 * Of a text, it gives the lines that went or, if none did, those that came.
 * @param {Review["changes"][number]} change
 */
function describeChange({ field, item, from, to }) {
  if (field === "created") return "an agent filed it, and no person has planned it";
  const [before, after] = [from, to].map((text) => text?.split("\n") ?? []);
  const [went, came] = [without(before, after), without(after, before)];
  const name = [field, item].filter(Boolean).join(" ");
  return went.length > 0 ? `${name} was "${went.join(" ")}"` : `${name} now has "${came.join(" ")}"`;
}

/**
 * @param {string[] | undefined} lines
 * @param {string[] | undefined} others
 */
function without(lines = [], others = []) {
  const unwanted = new Set(others);
  return lines.filter((line) => line.trim() && !unwanted.has(line));
}

/**
 * @param {Review} review
 * @param {import("../../../web/src/api/types").Request} request
 */
export function describeReview(review, request) {
  const { ticket, changes, notes, openBlockers, openChildren, lastDenial, proposals } = review;
  /** @param {string} wanted */
  const changed = (wanted) => changes.filter((change) => change.significance === wanted).map(describeChange);
  const waitsFor = [...openBlockers, ...openChildren].map(({ id, title }) => `${id} ${title}`);
  const unticked = ticket.tasks.filter(({ done }) => !done).map(({ text }) => text);
  return [
    `${request.target === "Complete" ? "Accept" : "Cancel"} ${ticket.id}: ${ticket.title}`,
    ...row("Scope cut", changed("shrank")),
    ...row("Blocked", ticket.blocked === null ? [] : [ticket.blocked || "no reason given"]),
    ...row("Waits for", waitsFor),
    ...row("Criteria", ticket.verifyCriteria ? [ticket.verifyCriteria] : []),
    ...row("Not ticked", unticked),
    ...row("Denied before", lastDenial ? [lastDenial.reason || "no reason given"] : []),
    ...row("Notes, latest first", [...notes.map(({ text }) => text), request.note].filter(Boolean).reverse()),
    ...row("Changed", changed("changed")),
    ...row(
      "Ends with no answer",
      proposals.map(({ reason }) => `the proposal "${reason}"`),
    ),
  ].join("\n");
}
