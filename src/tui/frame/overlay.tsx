import { type ReactNode, useState } from 'react';
import { widthOf } from '../../present/columns.js';
import { useApp, useScreen, useWatched } from '../kit/context.js';
import { pageKeys } from '../kit/detail.js';
import { Lines } from '../kit/lines.js';
import { clamp } from '../kit/screenful.js';
import { TextField } from '../kit/text-field.js';
import { useKeys } from '../kit/use-keys.js';
import type { ReadingDialog, TextDialog } from '../state/dialogs.js';
import { Watched } from '../state/watched.js';
import { Choice } from './choice.js';
import { introOf, Panel, PANEL_EDGE, QUESTION_WIDTH, useDismissal } from './panel.js';

const READING_WIDTH = 84;
const NONE_KNOWN = new Watched<string[]>([]);

export function Overlay(): ReactNode {
  const dialog = useWatched(useApp().dialogs.current);
  if (!dialog) return null;
  if (dialog.kind === 'choice') return <Choice key={dialog.id} dialog={dialog} />;
  return dialog.kind === 'text' ? (
    <Question key={dialog.id} dialog={dialog} />
  ) : (
    <Reading key={dialog.id} dialog={dialog} />
  );
}

function Question({ dialog }: { dialog: TextDialog }): ReactNode {
  const { t } = useScreen();
  const room = useScreen();
  const width = Math.min(room.width - PANEL_EDGE.width, Math.max(QUESTION_WIDTH, widthOf(dialog.title) + 4));
  const [value, setValue] = useState(dialog.initial);
  const known = useWatched(dialog.known ?? NONE_KNOWN);
  const intro = introOf(dialog.text, width, room.height - PANEL_EDGE.height - 1);
  useKeys(
    [{ keys: ['enter'], label: t('key.accept'), hint: true, run: () => dialog.close(value) }],
    'overlay',
  );
  useDismissal(dialog);
  return (
    <Panel title={dialog.title} width={width} height={intro.length + 1}>
      <Lines lines={intro} />
      <TextField
        value={value}
        onChange={setValue}
        width={width}
        isSecret={dialog.isSecret}
        known={known}
        layer="overlay"
      />
    </Panel>
  );
}

function Reading({ dialog }: { dialog: ReadingDialog }): ReactNode {
  const { t } = useScreen();
  const room = useScreen();
  const most = Math.min(room.width - PANEL_EDGE.width, READING_WIDTH);
  const lines = dialog.lines(most);
  const needed = lines.reduce((widest, line) => Math.max(widest, widthOf(line)), widthOf(dialog.title) + 8);
  const width = Math.min(most, needed);
  const height = clamp(lines.length, 1, room.height - PANEL_EDGE.height);
  const pages = Math.ceil(lines.length / height);
  const [page, setPage] = useState(0);
  useKeys(pageKeys(page, pages, setPage, t('key.page')), 'overlay');
  useDismissal(dialog, 'q', '?', 'enter');
  return (
    <Panel
      title={pages > 1 ? `${dialog.title} ${page + 1}/${pages}` : dialog.title}
      width={width}
      height={height}
    >
      <Lines lines={lines.slice(page * height, (page + 1) * height)} />
    </Panel>
  );
}
