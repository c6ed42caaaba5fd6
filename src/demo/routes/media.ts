import { itemOf } from '../items.js';
import { type Asked, hasQuirk, type Route } from '../route.js';
import { serveFile, serveThumbnail } from '../serve-file.js';

const midiaFile = (asked: Asked): Promise<Response> =>
  serveFile(asked, itemOf(asked, 'acervo'), asked.params.hash_sum);
const artigoFile = (asked: Asked): Promise<Response> =>
  serveFile(asked, itemOf(asked, 'blog'), asked.params.file);

async function midiaThumbnail(asked: Asked): Promise<Response> {
  const reply = await serveThumbnail(asked, itemOf(asked, 'acervo'));
  if (!hasQuirk(asked, 'thumb-file')) return reply;
  const bytes = new Uint8Array(await reply.clone().arrayBuffer());
  const { mucua } = asked;
  const item = itemOf(asked, 'acervo');
  const [only, ...others] = item.content;
  if (only && others.length === 0) {
    const content = [only, mucua.keepBytes(`${only.path.slice(0, -4)}_thumb.jpg`, bytes)];
    mucua.db.put('acervo', { ...item, content, last_update: mucua.stamp() });
  }
  return reply;
}

export const mediaRoutes: Route[] = [
  { name: 'download', call: 'GET /{g}/{m}/acervo/download/{id}', media: true, answer: midiaFile },
  {
    name: 'download_one',
    call: 'GET /{g}/{m}/acervo/download/{id}/{hash_sum}',
    media: true,
    answer: midiaFile,
  },
  {
    name: 'thumbnail',
    call: 'GET /{g}/{m}/acervo/thumbnail/{id}',
    media: true,
    answer: midiaThumbnail,
  },
  { name: 'article_text', call: 'GET /{g}/{m}/blog/content/{id}', answer: artigoFile },
  { name: 'article_file', call: 'GET /{g}/{m}/blog/content/{id}/{file}', answer: artigoFile },
];
