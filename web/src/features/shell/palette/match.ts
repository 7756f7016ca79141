import type { MenuItem } from "../../../ui/Menu";
import type { Section } from "./commands";

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Chinese has no spaces, so there a match may start anywhere. */
const begins = (word: string, typed: string) =>
  /\p{Script=Han}/u.test(typed) ? word.includes(typed) : word.startsWith(typed);

/**
 * Keeps the items in which each typed word is the start of some word. Sections with an exact match come
 * first.
 */
export function matching(sections: Section[], text: string): Section[] {
  if (!text) return sections;
  const typed = wordsOf(text);
  const matches = ({ group = "", label }: MenuItem) => {
    const words = wordsOf(`${group} ${label}`);
    return typed.length > 0 && typed.every((part) => words.some((word) => begins(word, part)));
  };
  const exact = (item?: MenuItem) => Number(item?.label.toLowerCase() === text.toLowerCase());
  return sections
    .map(({ name, items, searchOnly = [] }) => ({
      name,
      items: [...items, ...searchOnly].filter(matches).sort((a, b) => exact(b) - exact(a)),
    }))
    .sort((a, b) => exact(b.items[0]) - exact(a.items[0]));
}
