import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

/** A mucua with one real MD5, whose later sums only look like one. */
async function mixedMucua() {
  const mucua = await startMucua();
  const real = mucua.addMidia('Antiga', { files: { 'a.jpg': 'real' } });
  mucua.behaviour.hash = 'opaque';
  return { mucua, real, bbx: newUser({ mucua, as: 'ana', files: { 'b.jpg': 'intact' } }) };
}

test('an attachment is judged by its bytes, and the trust that it disproves does not come back', async () => {
  const { real, bbx } = await mixedMucua();
  await bbx(`download ${real.ref} -o before`);
  expect((await bbx(`midia attach ${real.ref} b.jpg`)).code).toBe(0);
  const { code, json } = await bbx(`download ${real.ref} -o after --json`);
  expect([code, json.results.map(({ verified }) => verified)]).toEqual([0, [true, false]]);
});

test('a download of the very bytes that were sent is not called damaged', async () => {
  const { real, bbx } = await mixedMucua();
  const [{ ref }] = (await bbx('upload b.jpg --json')).json.results;
  await bbx(`download ${real.ref} -o out`);
  expect((await bbx(`download ${ref} -o out`)).rows).toEqual([['downloaded', 'out/b.jpg', ref]]);
});

test('an attachment that was stored with other bytes is still called damaged', async () => {
  const mucua = await startMucua();
  const { ref, smid } = mucua.addMidia('Roda', { files: { 'a.jpg': 'real' } });
  const bbx = newUser({ mucua, as: 'ana', files: { 'b.jpg': 'intact' } });
  await bbx(`download ${ref} -o out`);
  function spoil() {
    const item = mucua.db.get('acervo', smid);
    if (item.content[1])
      mucua.db.put('acervo', {
        ...item,
        content: [item.content[0], mucua.state.keepBytes('b.jpg', Buffer.from('intacx'))],
      });
  }
  mucua.faults.set({ match: /^GET .*acervo\/midia/, do: spoil, times: Infinity });
  expect((await bbx(`midia attach ${ref} b.jpg --json`)).error.kind).toBe('attachment_damaged');
});
