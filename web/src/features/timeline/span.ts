/** The days that are on screen: the parameters `scale` and `from`. */

import { computed } from "@preact/signals";
import { dateOf, dayOf, today } from "../../i18n/format";
import { language } from "../../i18n/language";
import { navigate, params } from "../../state/route";

export const SCALES = ["day", "week", "month"] as const;
const DAYS = { day: 21, week: 84, month: 364 };

export const scale = computed(() => SCALES.find((name) => name === params.value.get("scale")) ?? "week");

/** Returns the first day of a span in which `day` is a quarter of the way across. */
const startFor = (day: number) => day - Math.floor(DAYS[scale.value] / 4);

export const span = computed(() => {
  const chosen = Math.floor(dayOf(params.value.get("from") ?? ""));
  return { first: Number.isNaN(chosen) ? startFor(today.value) : chosen, days: DAYS[scale.value] };
});

const showFrom = (day: number) => navigate({ from: dateOf(day) }, { replace: true });
export const goTo = (day: number) => showFrom(startFor(day));
export const step = (by: 1 | -1) => showFrom(span.value.first + by * Math.floor(span.value.days / 2));

/** Where a day begins, from 0 to 1 while it is on screen. */
export const positionOf = (day: number) => (day - span.value.first) / span.value.days;

/** The axis labels: every day, every Monday or the first of every month, depending on the scale. */
export const ticks = computed(() => {
  const { first, days } = span.value;
  const parts: Intl.DateTimeFormatOptions =
    scale.value === "month" ? { month: "short" } : { month: "short", day: "numeric" };
  const long = new Intl.DateTimeFormat(language.value, { ...parts, timeZone: "UTC" });
  const short = new Intl.DateTimeFormat(language.value, { day: "numeric", timeZone: "UTC" });
  return Array.from({ length: days }, (_, index) => first + index).flatMap((day) => {
    const date = new Date(dateOf(day));
    const isMonday = date.getUTCDay() === 1;
    if (scale.value === "week" && !isMonday) return [];
    if (scale.value === "month" && date.getUTCDate() !== 1) return [];
    const isMinor = scale.value === "day" && !isMonday;
    return [{ day, isMinor, label: (isMinor ? short : long).format(date) }];
  });
});
