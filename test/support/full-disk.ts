import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

/** Runs `work` on a disk where, under `folder`, only the first `room` files can still be written to. */
export async function withFullDisk(folder, room, work) {
  const real = { openSync: fs.openSync, writeFileSync: fs.writeFileSync, open: fs.promises.open };
  const refuse = (path, flags = 'r') => {
    if (!String(path).startsWith(folder) || flags === 'r' || room-- > 0) return;
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC', syscall: 'write', path });
  };
  fs.openSync = (path, flags, mode) => (refuse(path, flags), real.openSync(path, flags, mode));
  fs.writeFileSync = (path, ...rest) => (refuse(path, 'w'), real.writeFileSync(path, ...rest));
  fs.promises.open = async (path, flags, mode) => (refuse(path, flags), real.open(path, flags, mode));
  syncBuiltinESMExports();
  try {
    return await work();
  } finally {
    Object.assign(fs, { openSync: real.openSync, writeFileSync: real.writeFileSync });
    fs.promises.open = real.open;
    syncBuiltinESMExports();
  }
}
