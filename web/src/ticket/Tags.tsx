import "./ticket.css";
import { useSignal } from "@preact/signals";
import { Plus, X } from "lucide-preact";
import { useTags } from "../state/queries";
import { Combobox, type Suggestion } from "../ui/Combobox";
import { t } from "./messages";

/** FNV-1a over the lower-cased code units, so that a tag has the colour it has in DoStuff. */
function hue(tag: string): number {
  let hash = 0x811c9dc5;
  for (const unit of tag.toLowerCase().split("")) hash = Math.imul(hash ^ unit.charCodeAt(0), 0x01000193);
  return (hash >>> 0) % 360;
}

export const TagDot = ({ tag }: { tag: string }) => <span class="tag-dot" style={{ "--hue": hue(tag) }} />;

export function TagChip({ tag, onRemove }: { tag: string; onRemove?(): void }) {
  return (
    <span class="chip">
      <TagDot tag={tag} />
      <span class="truncate">{tag}</span>
      {onRemove && (
        <button type="button" aria-label={t.remove(tag)} onClick={onRemove}>
          <X />
        </button>
      )}
    </span>
  );
}

const MAX_DOTS = 6;

/** The first `named` tags as chips, and the rest as dots. */
export function TagSummary({ tags, named }: { tags: string[]; named: number }) {
  const rest = tags.slice(named);
  return (
    <>
      {tags.slice(0, named).map((tag) => (
        <TagChip key={tag} tag={tag} />
      ))}
      {rest.length > 0 && (
        <span class="tag-dots" role="img" aria-label={rest.join(", ")} title={rest.join(", ")}>
          {rest.slice(0, MAX_DOTS).map((tag) => (
            <TagDot key={tag} tag={tag} />
          ))}
        </span>
      )}
    </>
  );
}

const MAX_SUGGESTIONS = 8;
const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** Enter or a comma adds what is typed, and Backspace takes the last tag away. */
export function TagInput({
  tags,
  onAdd,
  onRemove,
}: {
  tags: string[];
  /** If it resolves to null, the tag was not added, and its text goes back into the input. */
  onAdd(tag: string): unknown;
  onRemove(tag: string): void;
}) {
  const text = useSignal("");
  const typed = text.value.trim();
  const has = (tag: string) => tags.some((other) => same(tag, other));
  const add = async (tag: string) => {
    text.value = "";
    if (!tag || has(tag)) return;
    const wasRefused = (await onAdd(tag)) === null;
    if (wasRefused && !text.value) text.value = tag;
  };

  const known = useTags()
    .map(({ name }) => name)
    .filter((tag) => !has(tag) && tag.toLowerCase().startsWith(typed.toLowerCase()))
    .sort((a, b) => Number(same(b, typed)) - Number(same(a, typed)));
  const suggestions = known.slice(0, MAX_SUGGESTIONS).map(
    (tag): Suggestion => ({
      key: tag,
      content: (
        <>
          <TagDot tag={tag} />
          <span class="truncate">{tag}</span>
        </>
      ),
      select: () => add(tag),
    }),
  );
  if (typed && !has(typed) && !known.some((tag) => same(tag, typed))) {
    const content = (
      <>
        <Plus />
        <span class="truncate">{t.createTag(typed)}</span>
      </>
    );
    suggestions.push({ key: "", content, select: () => add(typed) });
  }

  const last = tags.at(-1);
  return (
    <div class="tag-input">
      {tags.map((tag) => (
        <TagChip key={tag} tag={tag} onRemove={() => onRemove(tag)} />
      ))}
      <Combobox
        label={t.addTag}
        placeholder={t.addTag}
        text={text}
        suggestions={suggestions}
        keys={{ ",": () => add(typed), Backspace: last && !text.value ? () => onRemove(last) : undefined }}
      />
    </div>
  );
}
