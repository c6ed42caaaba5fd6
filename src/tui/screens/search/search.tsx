import { type ReactNode, useState } from 'react';
import { MEDIA_TYPES, type Saber, type SaberKind } from '../../../domain/saber.js';
import type { Column } from '../../../present/columns.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/saber.js';
import { useScreen } from '../../kit/context.js';
import { List } from '../../kit/list.js';
import { Notice, Pending } from '../../kit/notice.js';
import { screenfulOf } from '../../kit/screenful.js';
import { useKeys } from '../../kit/use-keys.js';
import { useMemory } from '../../kit/use-memory.js';
import { openGallery, openItem } from '../../routes/item-paths.js';
import type { ScreenProps } from '../../routes/route.js';
import { askAndDownload } from '../transfers/download.js';
import { chooseFilter, chooseOrder, chooseTag, type Filter, NO_FILTERS } from './filters.js';
import { Paginator } from './paginator.js';
import { SearchBar } from './search-bar.js';
import { useSearch } from './use-search.js';

/** The two lines of the search bar, and the paginator. */
const ROWS_AROUND_LIST = 3;
const LEAST_WIDTH_FOR_CREDITS = 88;

export const ArchiveScreen = ({ params }: ScreenProps): ReactNode => (
  <SearchScreen kind="midia" params={params} />
);
export const BlogScreen = ({ params }: ScreenProps): ReactNode => (
  <SearchScreen kind="artigo" params={params} />
);

function SearchScreen({ kind, params }: ScreenProps & { kind: SaberKind }): ReactNode {
  const { app, words, t } = useScreen();
  const room = useScreen();
  const height = room.height - ROWS_AROUND_LIST;
  const search = useSearch(kind, params);
  const { criteria, text, load, cursor, refine } = search;
  const [isTyping, setTyping] = useState(false);
  const [marked, setMarked] = useMemory<Saber[]>('marked', () => []);

  const { row } = cursor;
  const isMarked = ({ smid }: Saber): boolean => marked.some((item) => item.smid === smid);
  const hasFilters = Object.keys(NO_FILTERS).some(
    (name) => name !== 'galaxia' && name !== 'mucua' && criteria[name as keyof typeof criteria],
  );
  const isPending = !load.value || (!load.isCurrent && (load.failure || !row));
  const pages = load.value?.page_count ?? 1;

  const turn = (step: number) => () => {
    const page = criteria.page + step;
    if (page >= 1 && page <= pages) refine({ page });
  };
  const apply = (filter: Filter) => async () => {
    const changes = await filter(app, criteria);
    if (changes) refine(changes);
  };
  function toggleType(key: string): void {
    const type = MEDIA_TYPES[Number(key) - 1];
    refine({ type: type === criteria.type ? undefined : type });
  }
  function toggleMark(item: Saber): void {
    setMarked(isMarked(item) ? marked.filter(({ smid }) => smid !== item.smid) : [...marked, item]);
    cursor.moveTo(Math.min(cursor.index + 1, cursor.rows.length - 1));
  }
  async function download(items: Saber[]): Promise<void> {
    if (await askAndDownload(app, items)) setMarked([]);
  }
  const finishTyping = (keywords: string) => () => {
    setTyping(false);
    refine({ keywords });
  };

  useKeys(
    [
      {
        keys: ['enter', 'down', 'tab'],
        label: t('key.search'),
        shown: 'enter',
        hint: true,
        when: isTyping,
        run: finishTyping(text),
      },
      { keys: ['escape'], label: t('key.clear'), hint: true, when: isTyping, run: finishTyping('') },
    ],
    'field',
  );
  useKeys(
    isTyping
      ? []
      : [
          { keys: ['/'], label: t('key.search'), hint: true, run: () => setTyping(true) },
          {
            keys: ['escape'],
            label: t('key.clear'),
            hint: true,
            when: text !== '',
            run: () => refine({ keywords: '' }),
          },
          {
            keys: ['escape'],
            label: t('key.clear_filters'),
            hint: true,
            when: hasFilters,
            run: () => refine({ type: undefined, tags: undefined, creator: undefined }),
          },
          {
            keys: ['d'],
            label: t('key.download'),
            hint: marked.length > 0,
            when: Boolean(row) || marked.length > 0,
            run: () => download(marked.length > 0 ? marked : [row].filter((item) => item !== undefined)),
          },
          { keys: ['f'], label: t('key.filters'), hint: true, run: apply(chooseFilter) },
          {
            keys: ['space'],
            label: t('key.mark'),
            shown: t('key.space'),
            hint: true,
            when: Boolean(row),
            run: () => row && toggleMark(row),
          },
          { keys: ['right'], label: t('key.page'), shown: '← →', run: turn(1) },
          { keys: ['left'], run: turn(-1) },
          {
            keys: ['1', '2', '3', '4'],
            label: t('key.type'),
            shown: '1–4',
            when: kind === 'midia',
            run: ({ name }) => toggleType(name),
          },
          { keys: ['t'], label: t('key.tags'), run: apply(chooseTag) },
          { keys: ['s'], label: t('key.sort'), run: apply(chooseOrder) },
          {
            keys: ['g'],
            label: t('key.gallery'),
            when: kind === 'midia' && Boolean(row),
            run: () => openGallery(app, cursor.rows, row),
          },
          { keys: ['n'], label: t(`key.new_${kind}`), run: () => app.navigation.go(`create${kind}`) },
          { keys: ['r'], label: t('key.reload'), when: !(isPending && load.failure), run: load.reload },
        ],
  );

  const isNarrowed = Boolean(criteria.keywords || hasFilters || criteria.galaxia || criteria.mucua);
  return (
    <>
      <SearchBar search={search} isTyping={isTyping} />
      {isPending && <Pending load={load} height={height} />}
      {!isPending && row && (
        <List
          cursor={cursor}
          columns={columnsOf(kind, room.width, words)}
          height={height}
          isMarked={isMarked}
          open={{ run: (item) => openItem(app, item) }}
        />
      )}
      {!isPending && !row && (
        <Notice
          text={isNarrowed ? t('search.none') : t(`search.empty.${kind}`)}
          hint={t(isNarrowed ? 'search.none_hint' : 'search.empty_hint')}
          height={height}
        />
      )}
      <Paginator
        search={search}
        shown={screenfulOf(cursor.index, cursor.rows.length, height - 1)}
        marked={marked.length}
      />
    </>
  );
}

function columnsOf(kind: SaberKind, width: number, words: Words): Column<Saber>[] {
  const { t, format } = words;
  const type: Column<Saber> = { header: t('field.type'), value: (item) => t(`type.${item.type}`) };
  const author: Column<Saber> = {
    header: t('field.author'),
    value: (item) => item.author ?? item.creator ?? '',
    flexible: true,
  };
  const tags: Column<Saber> = {
    header: t('field.tags'),
    value: (item) => item.tags.join(', '),
    flexible: true,
    optional: true,
  };
  const narrow = kind === 'midia' ? [type] : [author];
  const wide = kind === 'midia' ? [type, author, tags] : [author, tags];
  return [
    { header: t('field.title'), value: (item) => titleOf(item, words), flexible: true },
    { header: '', value: (item) => (item.is_local ? '' : t('saber.no_local_copy')), dim: true },
    ...(width >= LEAST_WIDTH_FOR_CREDITS ? wide : narrow).map((column) => ({ ...column, dim: true })),
    {
      header: t('field.created'),
      value: (item) => format.date(item.created ?? ''),
      dim: true,
      optional: true,
    },
  ];
}
