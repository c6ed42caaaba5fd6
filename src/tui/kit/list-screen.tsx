import { type ReactNode, useMemo } from 'react';
import type { Binding } from '../state/keyboard.js';
import { Beside, mainWidth, sideWidth } from './beside.js';
import { useKeys, useScreen } from './context.js';
import { headingLine, Lines } from './lines.js';
import { List, type ListProps, useCursor } from './list.js';
import { Notice, Pending } from './notice.js';
import type { Load } from './use-load.js';

export interface ListScreenProps<Row> extends Pick<ListProps<Row>, 'columns' | 'open'> {
  title: string;
  load: Pick<Load<Row[]>, 'value' | 'failure' | 'reload'>;
  empty: { text: string; hint?: string };
  /** Lines between the title and the list. */
  intro?: string[];
  /** Lines under the list, about the selected row. */
  outro?: { rows: number; lines(row: Row): string[] };
  /** On a wide terminal: the selected row in full, beside the list and in the outro's place. */
  aside?(row: Row, width: number): string[];
  keys?(row: Row | undefined): Binding[];
}

/** Its header, and a blank line before the outro. */
const ROWS_AROUND_LIST = 2;

/** A whole screen that is a titled list. */
export function ListScreen<Row>({
  title,
  load,
  empty,
  intro = [],
  outro,
  aside,
  keys,
  ...list
}: ListScreenProps<Row>): ReactNode {
  const { t, format, style } = useScreen();
  const room = useScreen();
  const cursor = useCursor(load.value ?? []);
  useKeys([
    ...(keys?.(cursor.row) ?? []),
    { keys: ['r'], label: t('key.reload'), when: !load.failure, run: load.reload },
  ]);

  const position = cursor.row
    ? `${format.number(cursor.index + 1)}/${format.number(cursor.rows.length)}`
    : '';
  const top = [headingLine(title, position, room.width, style), ...intro, ''];
  const side = aside && cursor.row ? sideWidth(room.width) : 0;
  // It may read the disk, so it is not asked again at each tick of a job.
  const asideLines = useMemo(
    () => (side && cursor.row ? aside?.(cursor.row, side) : undefined),
    // eslint-disable-next-line react-hooks/exhaustive-deps -- `aside` is new at every tick
    [cursor.row, side, t],
  );
  const below = side ? undefined : outro;
  const height = room.height - top.length - (below?.rows ?? 0);
  const isPending = !load.value || load.failure;
  return (
    <>
      <Lines lines={top} />
      {isPending && <Pending load={load} height={height} />}
      {!isPending &&
        (cursor.row ? (
          <Beside lines={asideLines} height={height}>
            <List
              cursor={cursor}
              width={side ? mainWidth(room.width) : undefined}
              height={Math.min(height, cursor.rows.length + ROWS_AROUND_LIST)}
              {...list}
            />
          </Beside>
        ) : (
          <Notice {...empty} height={height} />
        ))}
      {below && cursor.row && <Lines lines={below.lines(cursor.row)} height={below.rows} />}
    </>
  );
}
