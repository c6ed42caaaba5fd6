import { Box, Text } from 'ink';
import { type ReactNode, useMemo, useState } from 'react';
import { MEDIA_TYPES, type Saber, type SaberKind } from '../../../domain/saber.js';
import { orderOf, paginatorPages } from '../../../domain/search.js';
import { wordsOf } from '../../../domain/text.js';
import { foundIn } from '../../../features/search/search.js';
import { foundText } from '../../../present/search/found.js';
import { backgroundOf } from './background.js';
import { knownDirectory } from '../../../engine/places.js';
import { truncate, widthOf, wrap } from '../../../present/columns.js';
import type { App } from '../../app.js';
import { Busy } from '../../kit/busy.js';
import { useApp, useKept, useKeys, useScreen, useWatched } from '../../kit/context.js';
import { Lines, screenfulOf, spread } from '../../kit/lines.js';
import { List, moveKeys } from '../../kit/list.js';
import { Notice, Pending } from '../../kit/notice.js';
import { TextField } from '../../kit/text-field.js';
import { openItem } from '../../routes/item-paths.js';
import type { ScreenProps } from '../../routes/route.js';
import type { Binding } from '../../state/keyboard.js';
import { hasThumbnail, isPlayable, linkKeys, showOrPlay } from '../items/look-keys.js';
import { badgeOf, columnsOf, toneOf } from './columns.js';
import { filterTexts, hasFilters, NO_FILTERS } from './criteria.js';
import { actionKeys, markKeys } from './mark-keys.js';
import { Preview, ROWS_BELOW } from './preview.js';
import { useMarks } from './use-marks.js';
import { type Search, useSearch } from './use-search.js';

const BAR_ROWS = 2;
const LEAST_FOR_PREVIEW = { width: 110, height: 17 };
const PREVIEW_SHARE = 0.38;
const LONGEST_PASTE = 200;
const DIVIDER = ' │ ';

export const ArchiveScreen = ({ params }: ScreenProps): ReactNode => (
  <SearchScreen kind="midia" params={params} />
);
export const BlogScreen = ({ params }: ScreenProps): ReactNode => (
  <SearchScreen kind="artigo" params={params} />
);

function SearchScreen({ kind, params }: ScreenProps & { kind: SaberKind }): ReactNode {
  const { app, words, t, style, ...room } = useScreen();
  const search = useSearch(kind, params);
  const { criteria, text, load, cursor, refine } = search;
  const { row } = cursor;
  const marks = useMarks(cursor.rows);
  const [isTyping, setTyping] = useState(false);
  const [hasPreview, setPreview] = useKept('preview', true);
  const [pictureOf, askPicture] = useState<string>();

  const isBeside = hasPreview && room.width >= LEAST_FOR_PREVIEW.width;
  const isBelow = hasPreview && !isBeside && room.height >= LEAST_FOR_PREVIEW.height;
  const side = isBeside ? Math.floor(room.width * PREVIEW_SHARE) : 0;
  const width = room.width - (isBeside ? side + DIVIDER.length : 0);
  const body = room.height - BAR_ROWS;
  const unread = useWatched(backgroundOf(app).unread)[kind];
  const cost = unread &&
    load.value?.isComplete === false && { records: unread.count, size: words.format.bytes(unread.bytes) };
  const caveat = cost ? wrap(t('search.unread', cost), width).map(style.accent) : [];
  const height = body - 1 - caveat.length - (isBelow ? ROWS_BELOW : 0);
  const isPending = !load.value || (!load.isCurrent && (load.failure || !row));

  function startTyping(): void {
    setTyping(true);
    void backgroundOf(app).prepare(kind);
  }
  const { suggestions = [], inBlog = 0 } = (load.isCurrent && load.value) || {};
  const [suggestion] = suggestions;
  const foundOf = useMemo(() => {
    const texts = new WeakMap<Saber, string>();
    return (item: Saber): string => {
      const found = texts.get(item) ?? foundText(foundIn(app.connection, item, criteria.keywords), words);
      texts.set(item, found);
      return found;
    };
  }, [app, criteria.keywords, words]);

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

  /** Beside the list there is room for a picture that a slow link did not get by itself. */
  function look(item: Saber): unknown {
    const fitsBeside =
      isBeside && app.isSlow && hasThumbnail(item) && !isPlayable(item) && pictureOf !== item.smid;
    return fitsBeside ? askPicture(item.smid) : showOrPlay(app, item);
  }

  const aboutItem = (binding: Binding): Binding => ({ ...binding, section: 'item' });
  const keys: Binding[] = [
    ...actionKeys(app, search, marks).map(aboutItem),
    { keys: ['/'], label: t('key.search'), hint: true, run: startTyping },
    {
      keys: ['C'],
      label: t('menu.catalog').toLowerCase(),
      when: Boolean(cost),
      run: async () => (await app.lazy(import('./catalog.js'))).startCatalogUpdate(app),
    },
    {
      keys: ['n'],
      label: t(`key.new_${kind}`),
      hint: !load.failure,
      run: () => app.navigation.go(`create${kind}`),
    },
    {
      keys: ['paste'],
      run: (key) => refine({ keywords: wordsOf(key.text).join(' ').slice(0, LONGEST_PASTE) }),
    },
    {
      keys: row ? ['B'] : ['enter', 'B'],
      label: t('key.in_blog'),
      hint: true,
      when: inBlog > 0,
      run: () => app.navigation.go('blog', { filters: { ...criteria, kind: 'artigo', page: 1 } }),
    },
    {
      keys: ['enter'],
      label: t('key.take_suggestion', { word: suggestion }),
      hint: true,
      when: Boolean(suggestion),
      run: () => refine({ keywords: load.value?.corrected }),
    },
    ...markKeys(app, search, marks).map(aboutItem),
    ...searchKeys(app, search),
    // One label for every type, so that a move leaves the footer alone.
    ...(row
      ? [
          aboutItem({ keys: ['p'], label: t('key.look'), hint: true, run: () => look(row) }),
          ...linkKeys(app, row),
        ]
      : []),
    { keys: ['v'], label: t('key.preview'), run: () => setPreview(!hasPreview) },
    {
      keys: ['g'],
      label: t('key.gallery'),
      when: kind === 'midia' && Boolean(row),
      run: () => app.navigation.go('gallery'),
    },
    { keys: ['r'], label: t('key.reload'), when: !(isPending && load.failure), run: load.reload },
    ...(row && !isPending ? [] : moveKeys(cursor, search.length, height - 1, t)),
  ];
  useKeys(isTyping ? [] : keys);

  const isNarrowed = Boolean(criteria.keywords || hasFilters(criteria) || criteria.galaxia || criteria.mucua);
  const hint =
    (inBlog > 0 && t('search.in_blog', { count: inBlog })) ||
    (suggestion && t('search.did_you_mean', { words: suggestions.join(', ') })) ||
    (load.value?.isComplete === false && t('search.mucua_only_hint')) ||
    t(isNarrowed ? 'search.none_hint' : 'search.empty_hint');
  const shown = isPending ? undefined : row;
  const preview = shown && (isBeside || isBelow) && (
    <Preview
      item={shown}
      searched={criteria.keywords}
      isBeside={isBeside}
      isPictureAsked={pictureOf === shown.smid}
      width={isBeside ? side : width}
      height={isBeside ? body : ROWS_BELOW}
    />
  );
  return (
    <>
      <SearchBar search={search} isTyping={isTyping} marked={marks.all.length} />
      <Box flexShrink={0}>
        <Box flexDirection="column" flexShrink={0} width={shown ? width : room.width}>
          {isPending && <Pending load={load} height={height} label={search.progress} />}
          {shown && (
            <List
              cursor={cursor}
              columns={columnsOf(kind, width, words, criteria.keywords ? foundOf : undefined)}
              height={height}
              width={width}
              isMarked={marks.has}
              badge={(item) => badgeOf(item, app)}
              badgeTone={(item) => toneOf(item, app)}
              searched={criteria.keywords}
              open={{ run: (item) => openItem(app, item) }}
            />
          )}
          {!isPending && !row && (
            <Notice
              text={isNarrowed ? t('search.none') : t(`search.empty.${kind}`)}
              hint={cost ? undefined : hint}
              height={height}
            />
          )}
          <Lines lines={caveat} />
          <Paginator search={search} rows={height - 1} width={width} />
          {isBelow && preview}
        </Box>
        {isBeside && preview && <Lines lines={Array<string>(body).fill(style.dim(DIVIDER))} />}
        {isBeside && preview}
      </Box>
    </>
  );
}

/** The keys that change what is searched for. */
function searchKeys(app: App, { criteria, text, load, refine }: Search): Binding[] {
  const { t } = app.words.get();
  const apply = (name: 'chooseFilter' | 'chooseTag' | 'chooseOrder') => async () => {
    const changes = await (await app.lazy(import('./filters.js')))[name](app, criteria);
    if (changes) refine(changes);
  };
  function toggleType(key: string): void {
    const type = MEDIA_TYPES[Number(key) - 1];
    refine({ type: type === criteria.type ? undefined : type });
  }
  return [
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
      when: hasFilters(criteria),
      run: () => refine(NO_FILTERS),
    },
    { keys: ['f'], label: t('key.filters'), hint: true, run: apply('chooseFilter') },
    {
      keys: ['1', '2', '3', '4'],
      label: t('key.type'),
      shown: '1–4',
      when: criteria.kind === 'midia',
      run: ({ name }) => toggleType(name),
    },
    {
      keys: ['b'],
      label: t('key.browse'),
      hint: !load.failure,
      async run() {
        const changes = await (await app.lazy(import('./browse.js'))).browse(app, criteria);
        if (changes) refine(changes);
      },
    },
    { keys: ['t'], label: t('key.tags'), run: apply('chooseTag') },
    { keys: ['s'], label: t('key.sort'), run: apply('chooseOrder') },
  ];
}

/** The line under a search's `rows`: what is on view, and at most three page numbers. A page is a screenful. */
function Paginator({ search, rows, width }: { search: Search; rows: number; width: number }): ReactNode {
  const { t, style } = useScreen();
  const { criteria, load, cursor, length } = search;
  const { page, perPage, sort = 'created' } = criteria;
  const result = load.value;
  if (!result || result.item_count === 0 || (load.failure && !load.isCurrent)) return <Lines lines={['']} />;

  const shown = screenfulOf(cursor.index, length, rows);
  const screenfulsIn = (items: number): number =>
    Math.floor(items / perPage) * Math.ceil(perPage / rows) + Math.ceil((items % perPage) / rows);
  const before = (page - 1) * perPage;
  const [current, count] = [screenfulsIn(before) + shown.number, screenfulsIn(result.item_count)];
  const numbers = paginatorPages(current, count).map((each) =>
    each === current ? style.accent(style.bold(`[${each}]`)) : ` ${each} `,
  );
  const pages =
    count > 1 ? `${current > 1 ? '‹' : ' '}${numbers.join('')}${current < count ? '›' : ' '}` : '';
  const range = {
    first: before + shown.start + 1,
    last: before + Math.min(length, shown.start + shown.size),
  };
  const facts = [
    length > 0 && t('search.range', { ...range, count: result.item_count }),
    !result.isComplete && t('search.mucua_only'),
    result.inBlog && t('search.also_in_blog', { count: result.inBlog }),
    result.ignoredFilter && t('search.filtered_here'),
    load.failure && t('search.not_updated'),
    !criteria.only && t(`sort.${sort}.${orderOf(criteria)}`).toLowerCase(),
  ];
  const summary = truncate(facts.filter(Boolean).join(' · '), width - widthOf(pages) - 4);
  const rule = '─'.repeat(Math.max(0, width - widthOf(summary + pages) - 4));

  return (
    <Box height={1} width={width} flexShrink={0} justifyContent="space-between">
      {load.isLoading && !search.isHeld ? (
        <Busy label={search.progress ?? t('search.searching')} />
      ) : (
        <Text>{style.dim(`─ ${summary} ${rule}`)}</Text>
      )}
      <Text>{pages}</Text>
    </Box>
  );
}

const LEAST_FIELD_WIDTH = 16;

/** Two lines: the field with the type filters, then the other filters in force and the count of marks. */
function SearchBar({
  search,
  isTyping,
  marked,
}: {
  search: Search;
  isTyping: boolean;
  marked: number;
}): ReactNode {
  const { connection } = useApp();
  const { words, t, style, width } = useScreen();
  const { criteria, text, load } = search;
  const { kind, type, only, galaxia, mucua } = criteria;

  const toggles = MEDIA_TYPES.map((each, index) => {
    const [key, label] = [`[${index + 1}]`, t(`type.${each}`)];
    return each === type ? ` ${style.inverse(style.bold(`${key}${label}`))}` : ` ${style.dim(key + label)}`;
  }).join('');
  const showsToggles = kind === 'midia' && width - widthOf(toggles) >= LEAST_FIELD_WIDTH;
  const fieldWidth = width - 3 - (showsToggles ? widthOf(toggles) : 0);

  // The names are learned while a search with a place is loading.
  const needsNames = Boolean(galaxia ?? mucua) && load.value;
  const places = useMemo(
    () => (needsNames ? knownDirectory(connection) : undefined),
    [connection, needsNames],
  );
  const { type: typeText, tags, ...others } = filterTexts(criteria, places, words);
  const inForce = [
    only && t('search.only_these'),
    typeText[1],
    tags[1],
    ...Object.values(others).map(([label, value]) => value && `${label}: ${value}`),
  ].filter(Boolean);
  const marks = marked > 0 ? `● ${t('search.marked', { count: marked })}` : '';
  const filters = truncate(inForce.join(' · '), width - widthOf(marks) - 4);

  return (
    <>
      <Box height={1} flexShrink={0}>
        <Text>{isTyping ? style.accent(style.bold('/ ')) : style.dim('/ ')}</Text>
        <Box width={fieldWidth + 1} flexShrink={0}>
          {isTyping ? (
            <TextField value={text} onChange={search.type} width={fieldWidth} />
          ) : (
            <Text>
              {text
                ? style.bold(truncate(text, fieldWidth))
                : style.dim(truncate(t(`search.prompt.${kind}`), fieldWidth))}
            </Text>
          )}
        </Box>
        {showsToggles && <Text>{toggles}</Text>}
      </Box>
      <Lines lines={[spread(`  ${style.accent(filters)}`, style.accent(style.bold(marks)), width)]} />
    </>
  );
}
