import { Box, Text } from 'ink';
import { type ReactNode, useMemo } from 'react';
import { MEDIA_TYPES } from '../../../domain/saber.js';
import { knownDirectory } from '../../../engine/places.js';
import { truncate, widthOf } from '../../../present/columns.js';
import { useApp, useScreen } from '../../kit/context.js';
import { Lines, spread } from '../../kit/lines.js';
import { TextField } from '../../kit/text-field.js';
import { filterTexts } from './criteria.js';
import type { Search } from './use-search.js';

const LEAST_FIELD_WIDTH = 16;

/** Two lines: the field with the type filters, then the other filters in force and the count of marks. */
export function SearchBar({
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
    const label = `${index + 1} ${t(`type.${each}`)}`;
    return each === type ? style.accent(style.bold(`[${label}]`)) : style.dim(` ${label} `);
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
    !showsToggles && typeText[1],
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
