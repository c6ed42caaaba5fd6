import { type Application, describedFields, itemOf, searchItems, TEXT_FIELDS } from '../items.js';
import { type Item, slugOf, type StoredFile } from '../mucua.js';
import {
  type Asked,
  found,
  hasQuirk,
  pageOf,
  placeOf,
  Refusal,
  requiredFile,
  type Route,
  SUCCESS,
} from '../route.js';

const SEARCH_PARAMETERS = [
  'keywords',
  'hashtags',
  'types',
  'creator',
  'galaxia_smid',
  'mucua_smid',
  'ordem_campo',
  'ordem_decrescente',
  'pag_atual',
  'pag_tamanho',
];
const optional = (names: string[]): string[] => names.map((name) => `${name}?`);

function save({ mucua }: Asked, application: Application, item: Item): Item {
  return mucua.db.put(application, { ...item, last_update: mucua.stamp() });
}

/** A PUT may reorder and caption the files, but never add or drop one. */
function rearranged(item: Item, sent: unknown): StoredFile[] {
  const files = Array.isArray(sent) ? (sent as StoredFile[]) : [];
  const sums = (list: StoredFile[]): string =>
    list
      .map(({ hash_sum }) => hash_sum)
      .sort()
      .join();
  return sums(files) === sums(item.content) ? files : item.content;
}

function routesOf(application: Application, noun: string): Route[] {
  const path = `/{g}/{m}/${application}/${noun}`;
  const json = [
    'title',
    ...optional([...TEXT_FIELDS, 'type', 'tags', 'contributor', 'status', 'is_public', 'content']),
  ];
  return [
    {
      name: `find_${noun}`,
      call: `GET /${application}/find`,
      takes: { query: optional(SEARCH_PARAMETERS) },
      answer: (asked) => pageOf(asked, searchItems(asked, application)),
    },
    {
      name: `top_tags_${noun}`,
      call: `GET /${application}/top_tags`,
      takes: { query: optional(['galaxia_smid', 'mucua_smid', 'size']) },
      answer(asked) {
        const counts = new Map<string, number>();
        for (const tag of searchItems(asked, application).flatMap(({ tags }) => tags))
          counts.set(tag, (counts.get(tag) ?? 0) + 1);
        const ranked = [...counts]
          .map(([tag, count]) => ({ tag, count }))
          .sort((first, second) => second.count - first.count);
        return ranked.slice(0, Number(asked.query.size) || 10);
      },
    },
    { name: `get_${noun}`, call: `GET ${path}/{id}`, answer: (asked) => itemOf(asked, application) },
    {
      name: `create_${noun}`,
      call: `POST ${path}`,
      needs: 'editor',
      takes: { json },
      answer(asked) {
        const fields = describedFields(asked.body, application);
        const creator = found(asked.user).username;
        return save(asked, application, {
          ...asked.mucua.newRecord(fields.title),
          ...fields,
          ...placeOf(asked),
          creator,
        });
      },
    },
    {
      name: `update_${noun}`,
      call: `PUT ${path}/{id}`,
      needs: 'editor',
      takes: { json },
      answer(asked) {
        const item = itemOf(asked, application);
        const fields = describedFields(asked.body, application);
        const naming = { name: fields.title, slug: slugOf(fields.title, item.smid) };
        const rest = hasQuirk(asked, 'publish-call')
          ? { status: item.status }
          : { content: rearranged(item, asked.body.content) };
        return save(asked, application, { ...item, ...fields, ...naming, ...rest });
      },
    },
    {
      name: `publish_${noun}`,
      call: `PUT /{g}/{m}/${application}/publish/{id}`,
      needs: 'editor',
      quirk: 'publish-call',
      answer(asked) {
        save(asked, application, { ...itemOf(asked, application), status: 'published' });
        return SUCCESS;
      },
    },
    {
      name: `delete_${noun}`,
      call: `DELETE ${path}/{id}`,
      needs: 'editor',
      answer(asked) {
        const { smid, content } = itemOf(asked, application);
        asked.mucua.db.remove(application, smid);
        if (hasQuirk(asked, 'annex-drop')) for (const file of content) asked.mucua.drop(file);
        return SUCCESS;
      },
    },
    {
      name: `delete_content_${noun}`,
      call: `DELETE /{g}/{m}/${application}/content/{id}/{hash_sum}`,
      needs: 'editor',
      answer(asked) {
        const item = itemOf(asked, application);
        save(asked, application, {
          ...item,
          content: item.content.filter(({ hash_sum }) => hash_sum !== asked.params.hash_sum),
        });
        return SUCCESS;
      },
    },
  ];
}

/** The practice mucua reaches nothing outside, so it stores the address in place of the file. */
function remoteFile({ mucua, query: { url = '' } }: Asked): StoredFile {
  if (!/^https?:\/\//.test(url)) throw new Refusal(400, 'File url not accepted');
  const file = mucua.keepBytes(url.split(/[?#]/)[0]?.split('/').at(-1) || 'index.html', Buffer.from(url));
  mucua.db.put('blobs', { ...found(mucua.db.get('blobs', file.hash_sum)), isFromWeb: true });
  return file;
}

export const itemRoutes: Route[] = [
  {
    name: 'list_layers',
    call: 'GET /mapa/find',
    takes: { query: ['pag_atual?', 'pag_tamanho?'] },
    answer: (asked) => pageOf(asked, asked.mucua.db.all('layers')),
  },
  ...routesOf('acervo', 'midia'),
  ...routesOf('blog', 'artigo'),
  {
    name: 'upload_midia',
    call: 'POST /{g}/{m}/acervo/upload/{id}',
    needs: 'editor',
    takes: { file: true, query: ['url?'] },
    answer(asked) {
      const item = itemOf(asked, 'acervo');
      if (asked.mucua.behaviour.sealsPublished && item.status === 'published')
        throw new Refusal(500, 'Internal Server Error');
      const file = asked.file ? asked.mucua.keep(asked.file) : remoteFile(asked);
      save(asked, 'acervo', { ...item, content: [...item.content, file] });
      return SUCCESS;
    },
  },
  {
    name: 'upload_artigo',
    call: 'POST /{g}/{m}/blog/content/{id}',
    needs: 'editor',
    takes: { file: true },
    answer(asked) {
      const item = itemOf(asked, 'blog');
      const file = asked.mucua.keep(requiredFile(asked));
      const replaced = item.content.findIndex(({ path }) => path === file.path);
      save(asked, 'blog', {
        ...item,
        content: replaced < 0 ? [...item.content, file] : item.content.with(replaced, file),
      });
      return SUCCESS;
    },
  },
];
