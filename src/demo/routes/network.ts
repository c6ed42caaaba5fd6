import { pageOf, type Route } from '../route.js';
import { mocambolaRoutes } from './network/mocambolas.js';
import { placeRoutes } from './network/places.js';

export const networkRoutes: Route[] = [
  ...placeRoutes,
  ...mocambolaRoutes,
  {
    name: 'list_layers',
    call: 'GET /mapa/find',
    takes: { query: ['pag_atual?', 'pag_tamanho?'] },
    answer: (asked) => pageOf(asked, asked.mucua.db.all('layers')),
  },
];
