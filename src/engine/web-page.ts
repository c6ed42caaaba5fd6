import { isWebAddress } from '../domain/address.js';
import type { Directory } from '../domain/directory.js';
import type { Locale } from '../domain/locale.js';
import type { Saber } from '../domain/saber.js';
import { type Host, isOverSsh } from './target.js';

type PageOwner = Pick<Saber, 'kind' | 'slug' | 'galaxia_smid' | 'mucua_smid'>;

/** An item's page: under its mucua's public address when it has one, else under `site`. */
export function webPageOf(item: PageOwner, listed: Directory, site: string, locale: Locale): string {
  const galaxia = listed.galaxias.find(({ smid }) => smid === item.galaxia_smid);
  const mucua = listed.mucuas.find(({ smid }) => smid === item.mucua_smid);
  const published = mucua?.public_uri ?? '';
  const base = isWebAddress(published) && URL.canParse(published) ? new URL(published).href : site;
  const path = [galaxia?.slug ?? item.galaxia_smid, mucua?.slug ?? item.mucua_smid, item.slug];
  const page = item.kind === 'midia' ? 'midia' : 'blog';
  return [base.replace(/\/+$/, ''), locale, page, ...path.map(encodeURIComponent)].join('/');
}

/** The same page by its smids, for a place where the address must fit on one line to be copied. */
export function shortPageOf(
  item: PageOwner & Pick<Saber, 'smid'>,
  listed: Directory,
  site: string,
  locale: Locale,
): string {
  const mucuas = listed.mucuas.map((mucua) => ({ ...mucua, slug: mucua.smid }));
  return webPageOf({ ...item, slug: item.smid }, { galaxias: [], mucuas }, site, locale);
}

/** Opens a web address or a local file on the user's desktop. False when there is none: show it instead. */
export async function openOnDesktop({ env }: Host, target: string): Promise<boolean> {
  const hasDesktop =
    process.platform !== 'linux' || env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME;
  if (!env.BROWSER && (isOverSsh(env) || !hasDesktop)) return false;
  try {
    const { default: open } = await import('open');
    const child = await open(target, env.BROWSER ? { app: { name: env.BROWSER } } : {});
    child.on('error', () => undefined);
    return child.pid !== undefined;
  } catch {
    return false;
  }
}
