import { createHash } from 'node:crypto';
import { type Application, itemOf } from '../items.js';
import type { Tables } from '../records.js';
import { type Asked, found, invalid, placeOf, Refusal, requiredText, type Route, SUCCESS } from '../route.js';

const APPLICATIONS = ['acervo', 'blog'] as const;

/** Rotas and pedidos belong to a galaxia. A route moved to a path without one covers them all. */
function inGalaxia<T extends 'rotas' | 'pedidos'>(asked: Asked, table: T): Tables[T][] {
  const { galaxia_smid } = placeOf(asked);
  return asked.mucua.db
    .all(table)
    .filter((record) => !asked.params.g || record.galaxia_smid === galaxia_smid);
}

/** From the path or the query, wherever the route was moved to take it. */
function named({ params, query }: Asked, name: string): string {
  const value = params[name] ?? query[name];
  if (!value) throw invalid(name, 'field required', 'query');
  return value;
}

function copyRoutes(application: Application, noun: string): Route[] {
  return [
    {
      name: `whereis_${noun}`,
      call: `GET /{g}/{m}/${application}/${noun}/{id}/whereis`,
      answer(asked) {
        const item = itemOf(asked, application);
        const mucuas = asked.mucua.db.all('mucuas');
        const [home, neighbour] = mucuas;
        const isFromHome = item.mucua_smid === home?.smid;
        const origin = isFromHome ? neighbour : mucuas.find(({ smid }) => smid === item.mucua_smid);
        const holders = [item.is_local && home, (!item.is_local || !isFromHome) && origin];
        const copies = holders.flatMap((holder) =>
          holder ? { description: holder.name, uuid: holder.smid, here: holder === home } : [],
        );
        const isAnnex = asked.mucua.behaviour.quirks.includes('annex');
        const untrusted = copies.filter(({ uuid }) => isAnnex && uuid === mucuas[2]?.smid);
        const whereis = copies.filter((copy) => !untrusted.includes(copy));
        return item.content
          .filter(({ path }) => !isAnnex || !/\.(md|csv|txt|html)$/.test(path))
          .map(({ path }) => ({ file: path, whereis, untrusted }));
      },
    },
    {
      name: `copy_content_${noun}`,
      call: `POST /{g}/{m}/${application}/content/copy/{id}/hash_sum/{hash_sum}`,
      needs: 'editor',
      answer(asked) {
        const item = itemOf(asked, application);
        const { hash_sum } = found(item.content.find((file) => file.hash_sum === asked.params.hash_sum));
        const { smid, created } = asked.mucua.newRecord('pedido');
        const pedido = { smid, saber_smid: item.smid, hash_sum, status: 'pending', created };
        asked.mucua.db.put('pedidos', { ...pedido, ...placeOf(asked) });
        return SUCCESS;
      },
    },
  ];
}

const pedidoRoutes: Route[] = [
  {
    name: 'list_pedidos',
    call: 'GET /{g}/{m}/pedidos',
    needs: 'editor',
    answer: (asked) => ({ pedidos: inGalaxia(asked, 'pedidos') }),
  },
  {
    name: 'process_pedidos',
    call: 'POST /{g}/{m}/pedidos/process',
    needs: 'editor',
    answer(asked) {
      const { db } = asked.mucua;
      for (const { smid, saber_smid } of inGalaxia(asked, 'pedidos')) {
        for (const application of APPLICATIONS) {
          const item = db.get(application, saber_smid);
          if (item) db.put(application, { ...item, is_local: true });
        }
        db.remove('pedidos', smid);
      }
      return SUCCESS;
    },
  },
  {
    name: 'remove_pedido',
    call: 'DELETE /{g}/{m}/pedido/{smid}',
    needs: 'editor',
    takes: { query: ['smid'] },
    answer(asked) {
      const wanted = named(asked, 'smid');
      asked.mucua.db.remove(
        'pedidos',
        found(inGalaxia(asked, 'pedidos').find(({ smid }) => smid === wanted)).smid,
      );
      return SUCCESS;
    },
  },
];

const rotaRoutes: Route[] = [
  {
    name: 'list_rotas',
    call: 'GET /{g}/{m}/rotas',
    needs: 'editor',
    answer: (asked) => ({ rotas: inGalaxia(asked, 'rotas').map(({ name, uri }) => ({ name, uri })) }),
  },
  {
    name: 'add_rota',
    call: 'POST /{g}/{m}/rota',
    needs: 'editor',
    takes: { json: ['name', 'uri'] },
    answer(asked) {
      const [name, uri] = [requiredText(asked.body, 'name'), requiredText(asked.body, 'uri')];
      if (inGalaxia(asked, 'rotas').some((rota) => rota.name === name))
        throw new Refusal(500, `remote ${name} already exists`);
      asked.mucua.db.put('rotas', { smid: asked.mucua.newRecord(name).smid, name, uri, ...placeOf(asked) });
      return SUCCESS;
    },
  },
  {
    name: 'remove_rota',
    call: 'DELETE /{g}/{m}/rota',
    needs: 'editor',
    takes: { query: ['name'] },
    answer(asked) {
      const wanted = named(asked, 'name');
      asked.mucua.db.remove(
        'rotas',
        found(inGalaxia(asked, 'rotas').find(({ name }) => name === wanted)).smid,
      );
      return SUCCESS;
    },
  },
  {
    name: 'sync_galaxia',
    call: 'POST /{g}/galaxia/sync',
    needs: 'editor',
    // Every rota leads to the neighbour: the practice mucua reaches nothing outside.
    answer(asked) {
      const { db } = asked.mucua;
      const galaxia = found(db.get('galaxias', placeOf(asked).galaxia_smid));
      const offered = inGalaxia(asked, 'rotas').length > 0 ? db.all('neighbour') : [];
      for (const { application, ...item } of offered.filter(
        ({ galaxia_smid }) => galaxia_smid === galaxia.smid,
      )) {
        db.put(application, { ...item, is_local: false });
        db.remove('neighbour', item.smid);
      }
      if (!asked.mucua.behaviour.quirks.includes('quiet-sync'))
        db.put('galaxias', { ...galaxia, last_update: asked.mucua.stamp() });
      return SUCCESS;
    },
  },
];

/** Well formed, and of no use: nobody holds its private half. */
function practiceKey(): string {
  const point = createHash('sha256').update('mucua de treino').digest();
  const encoded = Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), point]).toString('base64');
  return `ssh-ed25519 ${encoded} quintal-de-treino`;
}

const keyRoutes: Route[] = [
  { name: 'pub_key', call: 'GET /mucua/pub_key', answer: () => ({ pub_key: practiceKey() }) },
  {
    name: 'list_keys',
    call: 'GET /mucua/authorized_keys',
    needs: 'editor',
    answer: ({ mucua }) => mucua.db.all('keys').map(({ key }) => key),
  },
  {
    name: 'add_key',
    call: 'POST /mucua/authorized_keys',
    needs: 'editor',
    takes: { json: ['pub_key'] },
    answer({ mucua, body }) {
      mucua.db.put('keys', { smid: mucua.newRecord('key').smid, key: requiredText(body, 'pub_key') });
      return SUCCESS;
    },
  },
];

export const adminRoutes: Route[] = [
  ...copyRoutes('acervo', 'midia'),
  ...copyRoutes('blog', 'artigo'),
  ...pedidoRoutes,
  ...rotaRoutes,
  ...keyRoutes,
];
