/** The server words its problems in English. The Chinese is fetched only by a page that is in Chinese. */

import { effect } from "@preact/signals";
import { language } from "../../i18n/language";
import { chineseTranslator } from "../../state/errors";

export function loadChineseWhenNeeded(): void {
  effect(() => {
    if (language.value !== "zh") return;
    import("./chinese").then(
      ({ inChinese }) => {
        chineseTranslator.value = inChinese;
      },
      (error) => console.warn("problems stay in English, because their Chinese did not load", error),
    );
  });
}
