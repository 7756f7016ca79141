/** Describes nodes in text: a tooltip beside the active node, and list box options for screen readers. */

import { Badges } from "../../ticket/Badges";
import { StatusIcon, TypeIcon } from "../../ticket/icons";
import { relationNames, statusNames } from "../../ticket/vocabulary";
import { t } from "./messages";
import type { Network, Vertex } from "./network";

const MAX_LINKS = 5;

export const optionId = ({ card }: Vertex) => `node-${encodeURIComponent(card.guid)}`;

export function Options({ network }: { network: Network }) {
  return (
    <>
      {[...network.vertices.values()].map((vertex) => {
        const { card, matched, links } = vertex;
        const phrases = [
          `${card.id} ${card.title}`,
          statusNames[card.status],
          ...links.map(({ relation, other }) => `${relationNames[relation]} ${other.card.id}`),
          ...(matched ? [] : [t.chain]),
        ];
        return (
          // biome-ignore lint/a11y/useFocusableInteractive: the list box keeps the focus, and names its active option
          <div key={card.guid} id={optionId(vertex)} role="option">
            {phrases.join("; ")}
          </div>
        );
      })}
    </>
  );
}

export function Tooltip({ vertex: { card, links } }: { vertex: Vertex }) {
  return (
    <div class="graph-tip graph-float">
      <div class="row wrap">
        <TypeIcon value={card.type} />
        <span class="ticket-id grow">{card.id}</span>
        <Badges card={card} />
        <span class="chip">
          <StatusIcon value={card.status} />
          {statusNames[card.status]}
        </span>
      </div>
      <strong>{card.title}</strong>
      <ul>
        {links.slice(0, MAX_LINKS).map(({ relation, other }) => (
          <li key={`${relation}:${other.card.guid}`} class="truncate">
            <span class="faint">
              {relationNames[relation]} {other.card.id}
            </span>{" "}
            {other.card.title}
          </li>
        ))}
        {links.length > MAX_LINKS && <li class="faint">{t.more(links.length - MAX_LINKS)}</li>}
      </ul>
    </div>
  );
}
