import type { Saber } from '../../../domain/saber.js';
import { withScope } from '../../../engine/connection.js';
import { isOverSsh } from '../../../engine/target.js';
import { findPlayer, play } from '../../../features/items/play.js';
import { titleOf } from '../../../present/items/saber.js';
import type { App } from '../../app.js';
import { offerLink } from './links.js';

/** Plays in the background, one item at a time. On the item that is playing, it stops. */
export async function togglePlaying(app: App, item: Saber): Promise<void> {
  const words = app.words.get();
  const { t } = words;
  const { host } = app.connection;
  if (isOverSsh(host.env)) return offerLink(app, item, t('play.over_ssh'));
  const player = findPlayer(host);
  if (!player) return offerLink(app, item, t('play.no_player'));

  const before = app.playing.get();
  before?.stop();
  if (before?.smid === item.smid) return;
  const stopper = new AbortController();
  function stop(): void {
    stopper.abort();
    if (app.playing.get()?.stop === stop) app.playing.set(undefined);
  }
  app.playing.set({ smid: item.smid, title: titleOf(item, words), stop });
  try {
    await play(withScope(app.connection, { signal: stopper.signal }), player, item);
  } catch (error) {
    if (!stopper.signal.aborted) throw error;
  } finally {
    stop();
  }
}
