import { slugOf, type Stored, type Tables } from '../../mucua.js';
import { type Asked, pick, placeOf, requiredText, type Route } from '../../route.js';
import { changed, FINDING, optionalText, pageMatching, withoutPicture, withPicture } from './records.js';

const NAMED: Route['takes'] = { json: ['name', 'description?', 'is_public?'] };

const galaxiaOf = (asked: Asked): Tables['galaxias'] =>
  pick(asked.mucua.db.all('galaxias'), placeOf(asked).galaxia_smid);
const mucuaOf = (asked: Asked): Tables['mucuas'] =>
  pick(asked.mucua.db.all('mucuas'), placeOf(asked).mucua_smid);

/** What the body omits is erased, and the slug follows the name. */
function described(
  { body }: Asked,
  smid: string,
): Pick<Stored, 'name' | 'slug' | 'description' | 'is_public'> {
  const name = requiredText(body, 'name');
  return {
    name,
    slug: slugOf(name, smid),
    description: optionalText(body.description),
    is_public: body.is_public === true,
  };
}

function newPlace(asked: Asked): Stored {
  const record = asked.mucua.newRecord('');
  return { ...record, ...described(asked, record.smid) };
}

/** The routes that change a galaxia or a mucua. */
function editingRoutes(noun: 'galaxia' | 'mucua', path: string, picturesPath: string): Route[] {
  const table = `${noun}s` as const;
  const recordOf = noun === 'galaxia' ? galaxiaOf : mucuaOf;
  return [
    { name: `get_${noun}`, call: `GET ${path}`, answer: recordOf },
    {
      name: `update_${noun}`,
      call: `PUT ${path}`,
      needs: 'editor',
      takes: NAMED,
      answer: (asked) => changed(asked, table, recordOf(asked), described(asked, recordOf(asked).smid)),
    },
    {
      name: `add_${noun}_file`,
      call: `POST ${picturesPath}`,
      needs: 'editor',
      takes: { file: true },
      answer: (asked) => withPicture(asked, table, recordOf(asked)),
    },
    {
      name: `remove_${noun}_file`,
      call: `DELETE ${picturesPath}`,
      needs: 'editor',
      takes: { query: ['hash_sum'] },
      answer: (asked) => withoutPicture(asked, table, recordOf(asked)),
    },
  ];
}

/** Here every mucua belongs to every galaxia. */
export const placeRoutes: Route[] = [
  { name: 'list_galaxias', call: 'GET /galaxia', answer: ({ mucua }) => mucua.db.all('galaxias') },
  { name: 'default_galaxia', call: 'GET /galaxia/default', answer: galaxiaOf },
  {
    name: 'galaxias_of_mucua',
    call: 'GET /mucua/{m}/galaxia',
    answer: (asked) => mucuaOf(asked) && asked.mucua.db.all('galaxias'),
  },
  {
    name: 'create_galaxia',
    call: 'POST /galaxia/{m}',
    needs: 'editor',
    takes: NAMED,
    answer: (asked) =>
      asked.mucua.db.put('galaxias', { ...newPlace(asked), default_mucua: mucuaOf(asked).smid }),
  },
  ...editingRoutes('galaxia', '/galaxia/{g}', '/{g}/galaxia/content'),

  { name: 'list_mucuas', call: 'GET /mucua', answer: ({ mucua }) => mucua.db.all('mucuas') },
  { name: 'default_mucua', call: 'GET /mucua/default', answer: mucuaOf },
  {
    name: 'find_mucuas',
    call: 'GET /mucua/find',
    takes: FINDING,
    answer: (asked) => pageMatching(asked, asked.mucua.db.all('mucuas'), ({ name }) => name),
  },
  {
    name: 'mucuas_of_galaxia',
    call: 'GET /{g}/mucua',
    answer: (asked) => galaxiaOf(asked) && asked.mucua.db.all('mucuas'),
  },
  {
    name: 'create_mucua',
    call: 'POST /{g}/mucua',
    needs: 'editor',
    takes: NAMED,
    answer: (asked) =>
      galaxiaOf(asked) && asked.mucua.db.put('mucuas', { ...newPlace(asked), public_uri: null }),
  },
  ...editingRoutes('mucua', '/{g}/mucua/{m}', '/{g}/{m}/mucua/content'),
];
