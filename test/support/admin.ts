import { newUser } from './bbx.js';
import { startMucua } from './mucua.js';

/** A mucua, and its admin logged in as under cron. */
export async function startAdmin(behaviour = {}, user = {}) {
  const mucua = await startMucua(behaviour);
  const bbx = newUser({ mucua, as: 'ana', ...user });
  const addDistant = (title, fields = {}) =>
    mucua.addMidia(title, { is_local: false, files: { 'a.jpg': title }, ...fields });
  return { mucua, bbx, addDistant };
}
