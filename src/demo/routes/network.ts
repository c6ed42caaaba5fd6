import { pick, type Route } from '../route.js';

export const networkRoutes: Route[] = [
  { name: 'list_galaxias', call: 'GET /galaxia', answer: ({ mucua }) => mucua.db.all('galaxias') },
  {
    name: 'default_galaxia',
    call: 'GET /galaxia/default',
    answer: ({ mucua }) => mucua.db.all('galaxias')[0],
  },
  {
    name: 'get_galaxia',
    call: 'GET /galaxia/{g}',
    answer: ({ mucua, params }) => pick(mucua.db.all('galaxias'), params.g),
  },
  { name: 'list_mucuas', call: 'GET /mucua', answer: ({ mucua }) => mucua.db.all('mucuas') },
  { name: 'default_mucua', call: 'GET /mucua/default', answer: ({ mucua }) => mucua.db.all('mucuas')[0] },
];
