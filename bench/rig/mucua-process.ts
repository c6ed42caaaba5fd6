// mucua-process.ts FOLDER ITEMS: serves a practice mucua with that many midias, and prints its address.
// Each line of input is the index of one more, as if a sync had brought it.
import { createInterface } from 'node:readline';
import { startPracticeMucua } from '../../src/demo/server.js';
import { madeUpMidia } from './archive.js';

const [folder = '', items] = process.argv.slice(2);
const { url, mucua } = await startPracticeMucua({ folder, empty: true });
const { db } = mucua;
const place = {
  galaxia_smid: db.all('galaxias')[0]?.smid ?? '',
  mucua_smid: db.all('mucuas')[0]?.smid ?? '',
};
db.together(() => {
  for (let index = 0; index < Number(items); index++) db.put('acervo', madeUpMidia(index, place));
});
db.catchUp();
console.log(url);
for await (const line of createInterface(process.stdin)) {
  db.put('acervo', madeUpMidia(Number(line), place));
  console.log(line);
}
// Should the benchmark be killed outright, the end of input is the only sign.
process.exit();
