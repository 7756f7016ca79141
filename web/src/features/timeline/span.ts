/** The days that are on screen: the parameters `scale` and `from`. */

import { computed } from "@preact/signals";
import { dateOf, dayOf, today } from "../../i18n/format";
import { language } from "../../i18n/language";
import { navigate, params } from "../../state/route";

export const SCALES = ["day", "week", "month"] as const;
const DAYS = { day: 21, week: 84, month: 364 };

export const scale = computed(() => SCALES.find((name) => name === params.value.get("scale")) ?? "week");

/** Puts a day a quarter of the way in. */
const startFor = (day: number) => day - Math.floor(DAYS[scale.value] / 4);

export const span = computed(() => {
  const chosen = Math.floor(dayOf(params.value.get("from") ?? ""));
  return { first: Number.isNaN(chosen) ? startFor(today.value) : chosen, days: DAYS[scale.value] };
});

const showFrom = (day: number) => navigate({ from: dateOf(day) }, { replace: true });
export const goTo = (day: number) => showFrom(startFor(day));
export const step = (by: 1 | -1) => showFrom(span.value.first + by * Math.floor(span.value.days / 2));

/** Where a day begins, from 0 to 1 while it is on screen. */
export const placeOf = (day: number) => (day - span.value.first) / span.value.days;

/** Each day, each Monday, or each first of a month. */
export const ticks = computed(() => {
  const { first, days } = span.value;
  const parts: Intl.DateTimeFormatOptions =
    scale.value === "month" ? { month: "short" } : { month: "short", day: "numeric" };
  const [long, short] = [parts, { day: "numeric" } as const].map(
    (each) => new Intl.DateTimeFormat(language.value, { ...each, timeZone: "UTC" }),
  );
  return Array.from({ length: days }, (_, index) => first + index).flatMap((day) => {
    const date = new Date(dateOf(day));
    const [isMonday, isFirst] = [date.getUTCDay() === 1, date.getUTCDate() === 1];
    if (!{ day: true, week: isMonday, month: isFirst }[scale.value]) return [];
    const isMinor = scale.value === "day" && !isMonday;
    return [{ day, isMinor, label: (isMinor ? short : long)?.format(date) }];
  });
});
