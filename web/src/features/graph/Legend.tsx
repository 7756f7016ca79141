import type { ComponentChildren } from "preact";
import type { Graph, LinkKind } from "../../api/types";
import { formatNumber } from "../../i18n/format";
import { navigate, params } from "../../state/route";
import { StatusIcon } from "../../ticket/icons";
import { relationNames, STATUSES, statusNames } from "../../ticket/vocabulary";
import { Button } from "../../ui/Button";
import { t } from "./messages";
import { LINK_KINDS } from "./network";
import { isDirected, LINK_TOKENS } from "./palette";

/** The link kinds and statuses that are switched off. */
export const hidden = () => params.value.getAll("hide");

/** Says what the colours mean. Each entry also hides or shows what it stands for. */
export function Legend({ graph: { nodes, edges } }: { graph: Graph }) {
  return (
    <fieldset class="graph-legend" aria-label={t.legend}>
      {LINK_KINDS.map((kind) => (
        <Entry
          key={kind}
          value={kind}
          name={relationNames[kind]}
          count={edges.filter((edge) => edge.kind === kind).length}
        >
          <LinkSample kind={kind} />
        </Entry>
      ))}
      <hr />
      {STATUSES.map((status) => (
        <Entry
          key={status}
          value={status}
          name={statusNames[status]}
          count={nodes.filter(({ card }) => card.status === status).length}
        >
          <StatusIcon value={status} />
        </Entry>
      ))}
    </fieldset>
  );
}

interface EntryProps {
  value: string;
  name: string;
  count: number;
  children: ComponentChildren;
}

function Entry({ value, name, count, children }: EntryProps) {
  const off = hidden();
  const shown = !off.includes(value);
  if (shown && count === 0) return null;
  const toggle = () =>
    navigate({ hide: shown ? [...off, value] : off.filter((other) => other !== value) }, { replace: true });
  return (
    <Button small aria-pressed={shown} title={shown ? t.hide(name) : t.show(name)} onClick={toggle}>
      {children}
      <span>{name}</span> <span class="faint">{formatNumber(count)}</span>
    </Button>
  );
}

function LinkSample({ kind }: { kind: LinkKind }) {
  return (
    <svg class="mark" viewBox="0 0 14 14" aria-hidden="true" style={{ color: `var(--${LINK_TOKENS[kind]})` }}>
      <path d={isDirected(kind) ? "M1 7h12M9.5 3.5 13 7l-3.5 3.5" : "M1 7h2m3 0h2m3 0h2"} />
    </svg>
  );
}
