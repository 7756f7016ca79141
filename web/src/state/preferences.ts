import { computed, effect } from "@preact/signals";
import { BROWSER_LANGUAGE, LANGUAGES, language } from "../i18n/language";
import { navigate, params } from "./route";
import { storedSignal } from "./stored";

export const THEMES = ["system", "light", "dark"] as const;

/** A choice kept in this browser, which a host may override with a query parameter of the same name. */
function preference<T extends string>(name: string, choices: readonly T[], fallback: T) {
  const chosen = storedSignal<string>(name, "");
  const current = computed(() => {
    const wanted = params.value.get(name) ?? chosen.value;
    return choices.find((choice) => wanted.startsWith(choice)) ?? fallback;
  });
  const choose = (choice: T) => {
    chosen.value = choice;
    navigate({ [name]: null }, { replace: true });
  };
  return [current, choose] as const;
}

export const [theme, chooseTheme] = preference("theme", THEMES, "system");

const [preferredLanguage, chooseLanguage] = preference("lang", LANGUAGES, BROWSER_LANGUAGE);

export { chooseLanguage };

effect(() => {
  language.value = preferredLanguage.value;
});
