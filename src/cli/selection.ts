import { Failure } from '../domain/failure.js';
import { parseReference } from '../domain/reference.js';
import { RECORD_FILTERS } from '../domain/search.js';
import type { Connection } from '../engine/connection.js';
import type { Selection } from '../features/search/select.js';
import type { OptionsOf } from './definition.js';
import type { Invocation } from './invocation.js';
import { readStandardInput } from './prompt.js';
import type { FILTER_OPTIONS } from './search-flags.js';
import { queryFrom } from './search-query.js';

const MAX_REFS_BYTES = 64_000_000;
const SEARCHING_FLAGS = ['search', 'all', 'type', 'tag', 'creator'] as const;
/** Beside a REF these only say where to look, or which to keep. */
const NARROWING_FLAGS = ['blog', 'galaxia', 'mucua', ...RECORD_FILTERS] as const;

type Chooser = Invocation & { options: OptionsOf<typeof FILTER_OPTIONS> & { search?: string; all?: true } };

/** The refs among `args`, each once and checked. `-` stands for the first column of standard input, which may be empty. */
export async function refsFrom(invocation: Invocation, args: string[] = invocation.args): Promise<string[]> {
  const text = args.includes('-') ? (await readStandardInput(invocation, MAX_REFS_BYTES)).toString() : '';
  const piped = text.split(/[\r\n]+/).flatMap((line) => line.split('\t', 1)[0]?.trim() || []);
  const refs = [...new Set(args.flatMap((arg) => (arg === '-' ? piped : arg)))];
  refs.forEach(parseReference);
  return refs;
}

/** Whether the flags ask for a search. */
export function hasFilters({ options }: Chooser): boolean {
  return [...SEARCHING_FLAGS, ...NARROWING_FLAGS].some((name) => options[name]);
}

export interface SelectionRules {
  /** The arguments that are refs, if not all of them. */
  args?: string[];
  /** With no ref and no filter, everything is meant. */
  orEverything?: boolean;
  /** A search covers the blog too, unless `--blog` or `--type` says which. */
  bothKinds?: boolean;
}

/** What the refs and `FILTER_OPTIONS`, with `--search` and `--all`, choose. Filters only ever narrow a piped list. */
export async function selectionFrom(
  invocation: Chooser,
  connection: Connection,
  { args = invocation.args, orEverything = false, bothKinds = false }: SelectionRules = {},
): Promise<Selection> {
  const { options } = invocation;
  const isPiped = args.includes('-');
  const widening = (['search', 'all'] as const).find((name) => options[name]);
  if (isPiped && widening) throw new Failure('conflicting_options', { first: '-', second: `--${widening}` });
  const refs = await refsFrom(invocation, args);
  const kind = options.blog && 'artigo';
  const searches =
    args.length === 0
      ? orEverything || hasFilters(invocation)
      : !isPiped && SEARCHING_FLAGS.some((name) => options[name]);
  const query = await queryFrom(connection, options, options.search);
  const narrow = isPiped ? query : Object.fromEntries(RECORD_FILTERS.map((name) => [name, query[name]]));
  const withBlog = bothKinds && !options.blog && !options.type;
  const queries = withBlog ? [query, { ...query, kind: 'artigo' as const }] : [query];
  return { refs, kind, narrow, queries: searches ? queries : [] };
}
