import { Failure } from './failure.js';
import type { JsonObject } from './json.js';
import type { ContentItem } from './saber.js';
import { fold } from './text.js';

/** What galaxias and mucuas have in common. */
export interface Named {
  smid: string;
  slug: string;
  name: string;
  description: string;
  is_public: boolean | null;
  is_local: boolean | null;
  last_update: string | null;
  content: ContentItem[];
  raw: JsonObject;
}

export interface Galaxia extends Named {
  default_mucua: string | null;
}

export interface Mucua extends Named {
  public_uri: string | null;
}

export interface Mocambola {
  username: string;
  name: string | null;
  email: string | null;
  recovery_question: string | null;
  galaxia_smid: string | null;
  mucua_smid: string | null;
  created: string | null;
  content: ContentItem[];
  raw: JsonObject;
}

/** Every galaxia and mucua that a mucua knows. */
export interface Directory {
  galaxias: Galaxia[];
  mucuas: Mucua[];
}

/** By smid or slug, else by name in any case, with or without accents. */
export function findNamed<T extends Named>(records: T[], value: string): T | undefined {
  const byId = records.find((record) => record.smid === value || record.slug === value);
  if (byId) return byId;
  const byName = records.filter((record) => fold(record.name) === fold(value.trim()));
  if (byName.length > 1) {
    throw new Failure('ambiguous_place', { value, candidates: byName.map(({ slug }) => slug).join(', ') });
  }
  return byName[0];
}

/** The name behind a smid, or the smid itself when it is not listed. */
export function nameOf(records: Named[], smid: string): string {
  return records.find((record) => record.smid === smid || record.slug === smid)?.name ?? smid;
}
