/** Habits of the 2022 server and of git-annex, which today's mucuas may still have. */
export const QUIRKS = [
  'absent-500',
  'saber-param',
  'quiet-sync',
  'exact-search',
  'publish-call',
  'thumb-file',
  'annex',
] as const;

/** Harsher habits, which a test must name: searches omit private items; a deletion drops shared bytes. */
export const RARE_QUIRKS = ['public-find', 'annex-drop'] as const;

export type Quirk = (typeof QUIRKS)[number] | (typeof RARE_QUIRKS)[number];

/** Ways in which real mucuas differ. Tests may change them while the server runs. */
export interface Behaviour {
  /** What `hash_sum` holds. */
  hash: 'md5' | 'sha1' | 'sha256' | 'annex' | 'opaque';
  /** Where files are served. */
  media: 'both' | 'api' | 'root';
  pageCap: number;
  tokenSeconds: number;
  clockOffsetSeconds: number;
  honoursRange: boolean;
  gzip: boolean;
  /** Query parameters and body fields to ignore in silence, as FastAPI does with those it does not know. */
  ignores: string[];
  servesOpenApi: boolean;
  quirks: readonly Quirk[];
  /** A published midia takes no more files, as in 2022. */
  sealsPublished: boolean;
  /** `METHOD /path` by route name, to move a route. Read once, at the start. */
  routes: Record<string, string>;
}

export const USUAL_BEHAVIOUR: Behaviour = {
  hash: 'md5',
  media: 'both',
  pageCap: 1000,
  tokenSeconds: 3600,
  clockOffsetSeconds: 0,
  honoursRange: true,
  gzip: true,
  ignores: [],
  servesOpenApi: true,
  quirks: [],
  sealsPublished: false,
  routes: {},
};
