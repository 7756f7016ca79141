import { formatAgo, formatMoment } from "../i18n/format";

export function Ago({ time }: { time: string }) {
  return (
    <time class="faint" dateTime={time} title={formatMoment(time)}>
      {formatAgo(time)}
    </time>
  );
}
