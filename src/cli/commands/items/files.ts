import { saberJson, type SaberKind } from '../../../domain/saber.js';
import { titleOf } from '../../../present/saber.js';
import { detachFile } from '../../../usecases/core/items.js';
import { fileIn, fileLabel, removedWith, setCaption, setCover } from '../../../usecases/items/index.js';
import type { Action } from '../../definition.js';
import type { Invocation } from '../../invocation.js';
import { confirm } from '../../prompt.js';
import { itemToChange } from './named-item.js';

export function detach(kind: SaberKind): Action {
  return async (invocation): Promise<void> => {
    const { output, words, args } = invocation;
    const { connection, item } = await itemToChange(invocation, kind);
    const file = fileIn(item, args[1] ?? '');
    const facts = { name: removedWith(item, file).map(fileLabel).join(', '), title: titleOf(item, words) };
    await confirm(invocation, words.t('item.confirm_detach', facts));
    const now = await detachFile(connection, item, file);
    await output.done(words.t('item.detached', facts), saberJson(now));
  };
}

export async function cover(invocation: Invocation): Promise<void> {
  const { output, words, args } = invocation;
  const { connection, item } = await itemToChange(invocation, 'midia');
  const file = fileIn(item, args[1] ?? '');
  const now = await setCover(connection, item, file);
  await output.done(
    words.t('item.cover_set', { name: fileLabel(file), title: titleOf(now, words) }),
    saberJson(now),
  );
}

export function caption(kind: SaberKind): Action {
  return async (invocation): Promise<void> => {
    const { output, words, args } = invocation;
    const { connection, item } = await itemToChange(invocation, kind);
    const file = fileIn(item, args[1] ?? '');
    const now = await setCaption(connection, item, file, args[2] ?? '');
    await output.done(words.t('item.caption_set', { name: fileLabel(file) }), saberJson(now));
  };
}
