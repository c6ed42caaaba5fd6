import { itemOf } from '../items.js';
import type { Asked, Route } from '../route.js';
import { serveFile, serveThumbnail } from '../serve-file.js';

const midiaFile = (asked: Asked): Promise<Response> =>
  serveFile(asked, itemOf(asked, 'acervo'), asked.params.hash_sum);
const artigoFile = (asked: Asked): Promise<Response> =>
  serveFile(asked, itemOf(asked, 'blog'), asked.params.file);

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
    answer: (asked) => serveThumbnail(asked, itemOf(asked, 'acervo')),
  },
  { name: 'article_text', call: 'GET /{g}/{m}/blog/content/{id}', answer: artigoFile },
  { name: 'article_file', call: 'GET /{g}/{m}/blog/content/{id}/{file}', answer: artigoFile },
];
