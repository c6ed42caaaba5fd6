import type { Quirk } from './behaviour.js';
import type { Account, Arrival, Mucua, Placed, Stored } from './mucua.js';

/** One request, with its body already read. */
export interface Asked {
  mucua: Mucua;
  params: Record<string, string>;
  query: Record<string, string>;
  /** From JSON or a form. */
  body: Record<string, unknown>;
  file?: Arrival;
  header(name: string): string | undefined;
  user?: Account;
}

export interface Route {
  name: string;
  /** `GET /{g}/{m}/rotas` */
  call: string;
  /** An editor is a member with any role. */
  needs?: 'member' | 'editor';
  /** Served where the behaviour's `media` says. */
  media?: boolean;
  /** Served and described only with this habit. */
  quirk?: Quirk;
  /** Names that the route reads, for its description. A trailing `?` marks an optional one. */
  takes?: { query?: string[]; json?: string[]; form?: string[]; file?: boolean };
  /** Gives a `Response`, or a value to send as JSON. */
  answer(asked: Asked): unknown;
}

/** An error in FastAPI's shape. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly detail: unknown,
  ) {
    super(String(status));
  }
}

export const SUCCESS = { detail: 'success' };

export function invalid(field: string, msg: string, where = 'body'): Refusal {
  return new Refusal(422, [{ loc: [where, field], msg, type: 'value_error' }]);
}

export function requiredText(values: Record<string, unknown>, field: string): string {
  const value = values[field];
  if (typeof value !== 'string') throw invalid(field, 'field required');
  return value;
}

export function requiredFile({ file }: Asked): Arrival {
  if (!file) throw invalid('arquivo', 'field required');
  return file;
}

export function hasQuirk({ mucua }: Pick<Asked, 'mucua'>, quirk: Quirk): boolean {
  return mucua.behaviour.quirks.includes(quirk);
}

/** A record or a file that is not there. */
export class Absence extends Refusal {
  constructor() {
    super(404, 'Not found');
  }
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new Absence();
  return value;
}

/** By smid or slug. */
export function pick<T extends Stored>(records: T[], id: string | undefined): T {
  return found(records.find((record) => record.smid === id || record.slug === id));
}

/** The galaxia and mucua of the path; the first of each where the path names none. */
export function placeOf({ mucua: { db }, params }: Asked): Placed {
  const [galaxias, mucuas] = [db.all('galaxias'), db.all('mucuas')];
  return {
    galaxia_smid: pick(galaxias, params.g ?? galaxias[0]?.smid).smid,
    mucua_smid: pick(mucuas, params.m ?? mucuas[0]?.smid).smid,
  };
}

export function pageOf<T>(
  { query, mucua }: Asked,
  records: T[],
): { items: T[]; item_count: number; page_count: number } {
  const size = Math.max(1, Math.min(Number(query.pag_tamanho) || 12, mucua.behaviour.pageCap));
  const start = (Math.max(1, Number(query.pag_atual) || 1) - 1) * size;
  return {
    items: records.slice(start, start + size),
    item_count: records.length,
    page_count: Math.ceil(records.length / size),
  };
}
