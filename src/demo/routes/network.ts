import { type Application, itemOf } from '../items.js';
import type { Item, Mucua, StoredFile, Tables } from '../mucua.js';
import { APPLICATIONS, fetchFile, holdersOf, isInGit, practiceKey, pullRecords } from '../peers.js';
import { type Asked, found, invalid, placeOf, Refusal, requiredText, type Route, SUCCESS } from '../route.js';

const WEB = { description: 'web', uuid: '00000000-0000-0000-0000-000000000001', here: false };
const UNTRUSTED = 'Serra do Faz de Conta';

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

/** A mucua that is not linked imagines a neighbour which holds all that is not its own. */
function imaginedHolders({ db }: Mucua, item: Item): unknown[] {
  const [home, neighbour] = db.all('mucuas').map(({ smid }) => smid);
  const isFromHome = item.mucua_smid === home;
  return [item.is_local && home, isFromHome ? !item.is_local && neighbour : item.mucua_smid];
}

function whereabouts(mucua: Mucua, item: Item, file: StoredFile): object {
  const holders = mucua.member ? holdersOf(mucua, file) : imaginedHolders(mucua, item);
  const copies = mucua.db
    .all('mucuas')
    .flatMap(({ smid, name }, index) =>
      holders.includes(smid) ? { description: name, uuid: smid, here: index === 0 } : [],
    );
  const isAnnex = mucua.behaviour.quirks.includes('annex');
  if (isAnnex && mucua.db.get('blobs', file.hash_sum)?.isFromWeb) copies.push(WEB);
  const untrusted = copies.filter(({ description }) => isAnnex && description === UNTRUSTED);
  return { file: file.path, whereis: copies.filter((copy) => !untrusted.includes(copy)), untrusted };
}

function copyRoutes(application: Application, noun: string): Route[] {
  return [
    {
      name: `whereis_${noun}`,
      call: `GET /{g}/{m}/${application}/${noun}/{id}/whereis`,
      answer(asked) {
        const item = itemOf(asked, application);
        return item.content.flatMap((file) =>
          isInGit(asked.mucua, file) ? [] : whereabouts(asked.mucua, item, file),
        );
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
    async answer(asked) {
      const { mucua } = asked;
      const { db } = mucua;
      for (const { smid, saber_smid, galaxia_smid, hash_sum } of inGalaxia(asked, 'pedidos')) {
        if (mucua.member) {
          // What no neighbour holds stays pending.
          if (await fetchFile(mucua, galaxia_smid, { path: '', hash_sum })) db.remove('pedidos', smid);
          continue;
        }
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
    async answer(asked) {
      const { db } = asked.mucua;
      const galaxia = found(db.get('galaxias', placeOf(asked).galaxia_smid));
      if (asked.mucua.member) await pullRecords(asked.mucua, galaxia.smid);
      // Otherwise every rota leads to the imaginary neighbour.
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

const keyRoutes: Route[] = [
  { name: 'pub_key', call: 'GET /mucua/pub_key', answer: ({ mucua }) => ({ pub_key: practiceKey(mucua) }) },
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

export const networkRoutes: Route[] = [
  ...copyRoutes('acervo', 'midia'),
  ...copyRoutes('blog', 'artigo'),
  ...pedidoRoutes,
  ...rotaRoutes,
  ...keyRoutes,
];
