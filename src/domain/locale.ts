export const LOCALES = ['pt-BR', 'it-IT', 'es-ES', 'en-US', 'aw-AW'] as const;
export type Locale = (typeof LOCALES)[number];
export const DEFAULT_LOCALE = 'pt-BR' satisfies Locale;

/** Understands `en`, `pt_BR` and `es_AR.UTF-8`. */
export function parseLocale(text: string): Locale | undefined {
  const language = text.trim().toLowerCase().split(/[-_.]/)[0];
  return LOCALES.find((locale) => locale.startsWith(`${language}-`));
}
