import type { NewNumber } from "../../api/types";
import { linkTo } from "../../state/route";
import { t } from "./messages";

export function NewNumbers({ numbers, onOpen }: { numbers: NewNumber[]; onOpen?(): void }) {
  return (
    <ul class="new-numbers">
      {numbers.map(({ guid, from, to, title }) => {
        const { href, onClick } = linkTo({ ticket: to });
        const open = (event: MouseEvent) => {
          onClick(event);
          onOpen?.();
        };
        return (
          <li key={`${guid}:${from}`} class="truncate">
            {t.isNow(from)}{" "}
            <a href={href} onClick={open}>
              {to} {title}
            </a>
          </li>
        );
      })}
    </ul>
  );
}
