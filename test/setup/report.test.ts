import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { startAdmin } from '../support/admin.js';

const textsIn = (json) =>
  typeof json === 'string'
    ? [json]
    : json && typeof json === 'object'
      ? Object.values(json).flatMap(textsIn)
      : [];

test('the report has routes, keys and types, and no value, name, host or token', async () => {
  const { bbx, mucua } = await startAdmin({ quirks: QUIRKS, routes: { list_rotas: 'GET /{g}/{m}/xyz' } });
  const fields = { is_public: false, tags: ['orixa'], location: '-22.9064,-47.0616', creator: 'dandara' };
  mucua.addMidia('Segredo', { ...fields, files: { 'terreiro.jpg': 'a' }, curtidas: { zumbi: 4217 } });
  mucua.addArtigo('Relato', { ...fields, files: { 'relato.md': 'b' } });
  const { slug, smid } = mucua.db.all('galaxias')[0];
  const roles = () => Response.json({ [slug]: ['paje'], [smid]: [], escondida: ['paje'] });
  const echo = () => Response.json({ detail: 'Segredo' }, { status: 422 });
  mucua.faults.set({ match: /permissions/, do: roles, times: 9 }, { match: /top_tags/, do: echo, times: 9 });
  await bbx(['config', 'set', 'operations.listPedidos', `GET /${slug}/{m}/pedidos`]);

  await bbx('doctor --report r.json');
  const text = readFileSync(join(bbx.cwd, 'r.json'), 'utf8');
  expect(JSON.parse(text)).toMatchObject({
    routes: expect.arrayContaining([expect.stringMatching(/^POST \S+\/acervo\/midia \(json\) json:title /)]),
    unmatched: expect.any(Array),
    replies: {
      getMidia: {
        title: 'string',
        created: 'time',
        content: [{ hash_sum: 'hex like md5' }],
        curtidas: { '*': 'number' },
      },
      permissions: { '*': ['string'] },
      midiaTags: 'failed: rejected',
    },
  });
  const stored = ['acervo', 'blog', 'galaxias', 'mucuas', 'mocambolas', 'secrets'].flatMap((table) =>
    textsIn(mucua.db.all(table)),
  );
  const words = new Set(text.toLowerCase().split(/[^\p{L}\d]+/u));
  expect(
    stored.filter((value) => (value.length > 8 ? text.includes(value) : words.has(value.toLowerCase()))),
  ).toEqual([]);
  expect(text).not.toMatch(/127\.0\.0\.1|eyJ|zumbi|4217|escondida|paje|\/tmp/);
  expect(text).not.toContain(new URL(mucua.url).port);
  expect(mucua.lines(/^(?!GET)|thumbnail|download.*md/)).toEqual(['POST /api/v2/token']);
});
