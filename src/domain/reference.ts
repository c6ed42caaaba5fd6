import { isWebAddress, siteAddress } from './address.js';
import { Failure } from './failure.js';
import type { Place, SaberKind } from './saber.js';
import { percentDecoded } from './text.js';

/** An item as someone named it. Only `id` is always known. */
export interface Reference {
  id: string;
  place?: Place;
  kind?: SaberKind;
  site?: string;
}

const ITEM_PAGE = /\/(midia|blog)\/([^/]+)\/([^/]+)\/([^/]+)(?:\/edit)?\/?$/;

/** Reads `galaxia/mucua/item`, an item's web address, or a bare smid or slug. */
export function parseReference(value: string): Reference {
  const text = value.trim();
  if (isWebAddress(text)) return parsePage(text);
  const [first, mucua, id, ...rest] = text.split('/');
  if (isId(first) && mucua === undefined) return { id: first };
  if (isId(first) && isId(mucua) && isId(id) && rest.length === 0) {
    return { id, place: { galaxia_smid: first, mucua_smid: mucua } };
  }
  throw new Failure('bad_reference', { value });
}

function parsePage(address: string): Reference {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const match = url && ITEM_PAGE.exec(url.pathname);
  const [page, galaxia, mucua, id] = match?.slice(1).map(percentDecoded) ?? [];
  if (!url || !match || !isId(galaxia) || !isId(mucua) || !isId(id)) {
    throw new Failure('bad_reference', { value: address });
  }
  return {
    id,
    place: { galaxia_smid: galaxia, mucua_smid: mucua },
    kind: page === 'blog' ? 'artigo' : 'midia',
    site: siteAddress(url.origin + url.pathname.slice(0, match.index)),
  };
}

function isId(text: string | undefined): text is string {
  return text !== undefined && !/^\.{0,2}$/.test(text);
}
