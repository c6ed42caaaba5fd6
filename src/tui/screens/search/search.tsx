import { Box } from 'ink';
import { type ReactNode, useState } from 'react';
import { MEDIA_TYPES, type Saber, type SaberKind } from '../../../domain/saber.js';
import type { App } from '../../app.js';
import { useScreen } from '../../kit/context.js';
import { Lines } from '../../kit/lines.js';
import { List, moveKeys } from '../../kit/list.js';
import { Notice, Pending } from '../../kit/notice.js';
import { useKeys } from '../../kit/use-keys.js';
import { useKept } from '../../kit/use-memory.js';
import { openItem } from '../../routes/item-paths.js';
import type { ScreenProps } from '../../routes/route.js';
import type { Binding } from '../../state/keyboard.js';
import { hasThumbnail, isPlayable, linkKeys, showOrPlay } from '../items/look-keys.js';
import { badgeOf, columnsOf } from './columns.js';
import { hasFilters, NO_FILTERS } from './criteria.js';
import { actionKeys, markKeys } from './mark-keys.js';
import { Paginator } from './paginator.js';
import { Preview, ROWS_BELOW } from './preview.js';
import { SearchBar } from './search-bar.js';
import { useMarks } from './use-marks.js';
import { type Search, useSearch } from './use-search.js';

const BAR_ROWS = 2;
const LEAST_FOR_PREVIEW = { width: 110, height: 17 };
const PREVIEW_SHARE = 0.38;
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
  const height = body - 1 - (isBelow ? ROWS_BELOW : 0);
  const isPending = !load.value || (!load.isCurrent && (load.failure || !row));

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

  const keys: Binding[] = [
    ...actionKeys(app, search, marks),
    { keys: ['/'], label: t('key.search'), hint: true, run: () => setTyping(true) },
    ...markKeys(app, search, marks),
    ...searchKeys(app, search),
    // One label for every type, so that a move leaves the footer alone.
    ...(row
      ? [{ keys: ['p'], label: t('key.look'), hint: true, run: () => look(row) }, ...linkKeys(app, row)]
      : []),
    { keys: ['v'], label: t('key.preview'), run: () => setPreview(!hasPreview) },
    {
      keys: ['g'],
      label: t('key.gallery'),
      when: kind === 'midia' && Boolean(row),
      run: () => app.navigation.go('gallery'),
    },
    { keys: ['n'], label: t(`key.new_${kind}`), run: () => app.navigation.go(`create${kind}`) },
    { keys: ['r'], label: t('key.reload'), when: !(isPending && load.failure), run: load.reload },
    ...(row && !isPending ? [] : moveKeys(cursor, search.length, height - 1, t)),
  ];
  useKeys(isTyping ? [] : keys);

  const isNarrowed = Boolean(criteria.keywords || hasFilters(criteria) || criteria.galaxia || criteria.mucua);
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
              columns={columnsOf(kind, width, words)}
              height={height}
              width={width}
              isMarked={marks.has}
              badge={(item) => badgeOf(item, words)}
              searched={criteria.keywords}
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
function searchKeys(app: App, { criteria, text, refine }: Search): Binding[] {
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
    { keys: ['t'], label: t('key.tags'), run: apply('chooseTag') },
    { keys: ['s'], label: t('key.sort'), run: apply('chooseOrder') },
  ];
}
