import "../../ticket/history/history.css";
import { useSignal } from "@preact/signals";
import { Bot, Import, Undo2, User } from "lucide-preact";
import type { Delta, Event } from "../../api/types";
import { language } from "../../i18n/language";
import { linkTo } from "../../state/route";
import { describe, wordsOf } from "../../ticket/history/describe";
import { actorName } from "../../ticket/vocabulary";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { routeTo } from "./agent";
import { t } from "./messages";
import type { Deed } from "./pages";

const ICONS = { person: User, agent: Bot, import: Import };
/** How many of a bulk change's tickets show before it is unfolded. */
const FOLDED = 3;
/** A quotation is cut to this length, which is more than its visible lines can hold. */
const QUOTED_CHARACTERS = 600;

function summary(changes: Delta[]): string {
  const others = changes.filter(({ field, to }) => field !== "note" || to === null);
  return new Intl.ListFormat(language.value).format((others.length > 0 ? others : changes).map(describe));
}

interface Props {
  /** The commands, newest first. If there are several, they all changed the same ticket. */
  deeds: [Deed, ...Deed[]];
  onUndo(from: Event): void;
}

/** Shows consecutive commands on one ticket, or one command that changed many tickets. */
export function Deeds({ deeds, onUndo }: Props) {
  const unfolded = useSignal(false);
  const [{ events, cutShort }] = deeds;
  const blocks =
    events.length === 1
      ? [{ first: events[0], entries: deeds.flatMap((deed) => deed.events) }]
      : events.map((event) => ({ first: event, entries: [event] }));
  const folded = !unfolded.value && blocks.length > FOLDED + 1;

  return (
    <li class="deeds">
      {(folded ? blocks.slice(0, FOLDED) : blocks).map(({ first, entries }) => (
        <div key={first.subject}>
          <Subject event={first} />
          <ol>
            {entries.map((event) => (
              <Entry key={event.command} event={event} onUndo={() => onUndo(event)} />
            ))}
          </ol>
        </div>
      ))}
      {folded && (
        <Button
          small
          variant="outline"
          onClick={() => {
            unfolded.value = true;
          }}
        >
          {t.rest(blocks.length - FOLDED)}
        </Button>
      )}
      {cutShort && !folded && <p class="faint">{t.cutShort}</p>}
    </li>
  );
}

function Subject({ event: { subject, title } }: { event: Event }) {
  if (title === null) return <h3 class="subject truncate">{subject}</h3>;
  return (
    <h3 class="subject">
      <a class="row" {...linkTo({ ticket: subject })}>
        <span class="ticket-id">{subject}</span> <span class="truncate">{title}</span>
      </a>
    </h3>
  );
}

function Entry({ event: { by, at, undoes, changes }, onUndo }: { event: Event; onUndo(): void }) {
  const Icon = ICONS[by.kind];
  const name = actorName(by);
  const words = changes.map(wordsOf).filter(Boolean).join("\n");
  return (
    <li class="entry reveals">
      <span class="avatar" data-kind={by.kind}>
        <Icon />
      </span>
      <div class="entry-body">
        <p>
          <strong>
            {by.kind === "agent" ? (
              <a title={t.onlyThis(name)} {...linkTo(routeTo(by.name))}>
                {name}
              </a>
            ) : (
              name
            )}
          </strong>{" "}
          {summary(changes)} {undoes && <span class="chip">{t.undone}</span>} <Ago time={at} />
        </p>
        {words && <blockquote>{words.slice(0, QUOTED_CHARACTERS)}</blockquote>}
      </div>
      {by.kind === "agent" && (
        <Button small class="revealed" icon={Undo2} onClick={onUndo}>
          <span class="wide-only">{t.undoFromHere}</span>
        </Button>
      )}
    </li>
  );
}
