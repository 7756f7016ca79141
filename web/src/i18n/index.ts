import { language } from "./language";

/**
 * Defines messages in both languages. The compiler checks that the Chinese ones match the English ones.
 * Reading a message subscribes to the language, so read it while rendering, not at import.
 */
export function messages<T extends object>(en: T, zh: NoInfer<T>): Readonly<T> {
  return new Proxy(en, { get: (_, key) => Reflect.get(language.value === "zh" ? zh : en, key) });
}
