import { language } from "./language";

/**
 * A feature's words in both languages; the compiler holds the Chinese to the shape of the English.
 * Reading a message subscribes to the language, so read it while rendering, not at import.
 */
export function messages<T extends object>(en: T, zh: NoInfer<T>): Readonly<T> {
  return new Proxy(en, { get: (_, key) => Reflect.get(language.value === "zh" ? zh : en, key) });
}
