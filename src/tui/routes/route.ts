import type { ComponentType } from 'react';
import { isWebAddress } from '../../domain/address.js';
import { LOCALES } from '../../domain/locale.js';
import { percentDecoded } from '../../domain/text.js';
import type { MessageKey } from '../../present/i18n.js';

export const SECTIONS = ['archive', 'blog', 'mapa'] as const;
export type Section = (typeof SECTIONS)[number];

export const MENU_GROUPS = ['browse', 'care', 'add', 'account', 'program'] as const;
export type MenuGroup = (typeof MENU_GROUPS)[number];

export interface ScreenProps {
  /** The pattern's `:names`, and the query's parameters. */
  params: Record<string, string | undefined>;
}

/** One screen. The menu, the titles and the login guard all derive from these records. */
export interface Route {
  /** As on the website: `midia/:g/:m/:id`. A trailing `?` marks an optional segment. */
  patterns: string[];
  title: MessageKey;
  /** Asks for a login first. */
  members?: boolean;
  /** The part of the top navigation that it belongs to. */
  section?: Section;
  /** It draws the running jobs itself, so the status line does not. */
  showsJobs?: boolean;
  /** The header names no section, mucua or user, and the palette does not offer it. */
  isBare?: boolean;
  /** Its group in the menu, which opens its first pattern. */
  menu?: MenuGroup;
  /** Whose menu has it, when not everybody's. */
  only?: 'members' | 'visitors';
  /** The commands that do the same. The palette shows the first, and finds it by any. */
  commands?: readonly string[];
  load(): Promise<ComponentType<ScreenProps>>;
}

export interface Match extends ScreenProps {
  route: Route;
}

/** Finds the screen for a route or a web address. Where two fit, the one with more fixed words wins. */
export function matchRoute(routes: readonly Route[], address: string): Match | undefined {
  const url = isWebAddress(address) && URL.canParse(address) ? new URL(address) : undefined;
  const [path = '', query = ''] = (url ? url.pathname + url.search : address).split(/\?(.*)/s);
  const all = path.split('/').filter(Boolean).map(percentDecoded);
  const localeAt = all.findIndex(
    (segment, index) => (url || index === 0) && LOCALES.some((locale) => locale === segment),
  );
  const segments = all.slice(localeAt + 1);

  const candidates = routes.flatMap((route) =>
    route.patterns.flatMap(spellingsOf).flatMap((parts) => {
      const fits =
        parts.length === segments.length &&
        parts.every((part, at) => part.startsWith(':') || part === segments[at]);
      const named = parts.flatMap((part, at) =>
        part.startsWith(':') ? [[part.slice(1), segments[at]] as const] : [],
      );
      return fits ? [{ route, named }] : [];
    }),
  );
  const best = candidates.sort((first, second) => first.named.length - second.named.length)[0];
  return (
    best && { route: best.route, params: Object.fromEntries([...new URLSearchParams(query), ...best.named]) }
  );
}

/** A route from its segments, each kept as one. */
export function pathOf(...segments: string[]): string {
  return segments.map((segment) => encodeURIComponent(Buffer.from(segment).toString())).join('/');
}

/** Where the menu goes for a route. */
export function entranceOf({ patterns }: Route): string {
  return patterns[0]?.replace(/\/:\w+\?/g, '') ?? '';
}

function spellingsOf(pattern: string): string[][] {
  const parts = pattern.split('/').filter(Boolean);
  const required = parts.filter((part) => !part.endsWith('?'));
  return required.length === parts.length
    ? [parts]
    : [required, parts.map((part) => part.replace(/\?$/, ''))];
}
