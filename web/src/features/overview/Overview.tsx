import "./overview.css";
import { useQuery } from "@tanstack/preact-query";
import { ChartColumn } from "lucide-preact";
import { api } from "../../api/client";
import type { Counts } from "../../api/types";
import { formatDate, formatNumber } from "../../i18n/format";
import { useCounts } from "../../state/queries";
import { linkTo } from "../../state/route";
import { project } from "../../state/session";
import { StatusIcon } from "../../ticket/icons";
import { STATUSES, statusNames, statusToken } from "../../ticket/vocabulary";
import { Empty } from "../../ui/Notice";
import { Section } from "../../ui/Section";
import { Attention } from "./Attention";
import { t } from "./messages";

/** Closed tickets will not be done, so they do not count towards progress. */
const COUNTED = STATUSES.filter((status) => status !== "Closed");

function Progress({ statuses }: Counts) {
  const all = COUNTED.reduce((sum, status) => sum + statuses[status], 0);
  return (
    <Section title={t.progress}>
      <p>
        <strong class="overview-figure">{Math.floor((100 * statuses.Complete) / Math.max(1, all))}%</strong>{" "}
        <span class="faint">{t.complete(formatNumber(statuses.Complete), formatNumber(all))}</span>
      </p>
      <div class="overview-shares">
        {COUNTED.toReversed().map(
          (status) =>
            statuses[status] > 0 && (
              <span
                key={status}
                style={{ flex: statuses[status], background: `var(--${statusToken(status)})` }}
              />
            ),
        )}
      </div>
      <div class="overview-statuses">
        {STATUSES.map((status) => (
          <a key={status} class="overview-line row" {...linkTo({ view: "list", show: status })}>
            <StatusIcon value={status} />
            <span class="grow">{statusNames[status]}</span>
            <span class="faint">{formatNumber(statuses[status])}</span>
          </a>
        ))}
      </div>
    </Section>
  );
}

function Throughput() {
  const { guid } = project.value;
  const weeks = useQuery({ queryKey: ["throughput", guid], queryFn: () => api.throughput(guid) }).data ?? [];
  const most = Math.max(1, ...weeks.flatMap(({ created, completed }) => [created, completed]));
  const total = (kind: "created" | "completed") =>
    formatNumber(weeks.reduce((sum, week) => sum + week[kind], 0));
  const dateOf = (time: string) => formatDate(time.slice(0, 10));
  return (
    <Section title={t.throughput}>
      <p class="row">
        <strong class="overview-figure">{total("completed")}</strong>
        <span class="faint overview-key completed">{t.completed}</span>
        <strong class="overview-figure">{total("created")}</strong>
        <span class="faint overview-key">{t.created}</span>
      </p>
      <ol class="overview-weeks">
        {weeks.map(({ from, created, completed }, index) => (
          <li
            key={from}
            title={t.week(dateOf(from), created, completed)}
            aria-label={t.week(dateOf(from), created, completed)}
          >
            <span style={{ height: `${(100 * created) / most}%` }} />
            <span class="completed" style={{ height: `${(100 * completed) / most}%` }} />
            {index % 3 === 0 && <time class="faint">{dateOf(from)}</time>}
          </li>
        ))}
      </ol>
    </Section>
  );
}

export function Overview() {
  const counts = useCounts({ project: project.value.guid });
  if (!counts) return null;
  if (!Object.values(counts.statuses).some(Boolean))
    return <Empty icon={ChartColumn} title={t.empty} text={t.emptyHint} />;
  return (
    <div class="overview">
      <Progress {...counts} />
      <Throughput />
      <Attention />
    </div>
  );
}
