export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'HEAD' | 'OPTIONS';

/**
 * How well a call is known, by its least certain part.
 * `seen`: a client of today's API makes it. `spec`: the web front end's description names it.
 * `2022`: the 2022 server had it. `guess`: its method, path or body is our guess.
 */
export type Evidence = 'seen' | 'spec' | '2022' | 'guess';

export interface Operation {
  method: Method;
  /** Under `/api/v2`. `{g}` is a galaxia, `{m}` a mucua. */
  path: string;
  evidence: Evidence;
  /** Served at the site root or under `/api/v2`, depending on the mucua. */
  media?: boolean;
  /** Needs a login although it only reads. Writes always do, unless `anonymous`. */
  member?: boolean;
  /** Sent without the token. */
  anonymous?: boolean;
  /** A POST that changes nothing, so it may be sent again. */
  repeatable?: boolean;
  /** The mucua may work on it in silence for a long time. */
  slow?: boolean;
  /** A mucua may do without it. */
  optional?: boolean;
}

// prettier-ignore
const table = {
  login:              { method: 'POST',   path: '/token', evidence: 'seen', anonymous: true, repeatable: true },
  refreshToken:       { method: 'GET',    path: '/refresh_token', evidence: 'spec', member: true },
  logged:             { method: 'GET',    path: '/mocambola/logged', evidence: 'spec', member: true },
  permissions:        { method: 'GET',    path: '/mocambola/permissions', evidence: 'spec', member: true },
  webLogin:           { method: 'GET',    path: '/login/nextcloud', evidence: 'spec', anonymous: true, optional: true },

  findMidias:         { method: 'GET',    path: '/acervo/find', evidence: 'seen' },
  midiaTags:          { method: 'GET',    path: '/acervo/top_tags', evidence: 'spec' },
  getMidia:           { method: 'GET',    path: '/{g}/{m}/acervo/midia/{id}', evidence: 'spec' },
  createMidia:        { method: 'POST',   path: '/{g}/{m}/acervo/midia', evidence: 'seen' },
  updateMidia:        { method: 'PUT',    path: '/{g}/{m}/acervo/midia/{id}', evidence: 'guess' },
  publishMidia:       { method: 'PUT',    path: '/{g}/{m}/acervo/publish/{id}', evidence: '2022', optional: true },
  unpublishMidia:     { method: 'PUT',    path: '/{g}/{m}/acervo/unpublish/{id}', evidence: 'guess', optional: true },
  deleteMidia:        { method: 'DELETE', path: '/{g}/{m}/acervo/midia/{id}', evidence: 'spec' },
  addMidiaFile:       { method: 'POST',   path: '/{g}/{m}/acervo/upload/{id}', evidence: 'seen' },
  removeMidiaFile:    { method: 'DELETE', path: '/{g}/{m}/acervo/content/{id}/{hash_sum}', evidence: 'guess' },
  copyMidiaFile:      { method: 'POST',   path: '/{g}/{m}/acervo/content/copy/{id}/hash_sum/{hash_sum}', evidence: 'spec' },
  midiaWhereis:       { method: 'GET',    path: '/{g}/{m}/acervo/midia/{id}/whereis', evidence: 'spec' },
  downloadMidia:      { method: 'GET',    path: '/{g}/{m}/acervo/download/{id}', evidence: 'seen', media: true },
  downloadMidiaFile:  { method: 'GET',    path: '/{g}/{m}/acervo/download/{id}/{hash_sum}', evidence: 'seen', media: true },
  midiaThumbnail:     { method: 'GET',    path: '/{g}/{m}/acervo/thumbnail/{id}', evidence: 'seen', media: true },

  findArtigos:        { method: 'GET',    path: '/blog/find', evidence: 'seen' },
  artigoTags:         { method: 'GET',    path: '/blog/top_tags', evidence: 'spec' },
  getArtigo:          { method: 'GET',    path: '/{g}/{m}/blog/artigo/{id}', evidence: 'spec' },
  createArtigo:       { method: 'POST',   path: '/{g}/{m}/blog/artigo', evidence: 'seen' },
  updateArtigo:       { method: 'PUT',    path: '/{g}/{m}/blog/artigo/{id}', evidence: 'guess' },
  publishArtigo:      { method: 'PUT',    path: '/{g}/{m}/blog/publish/{id}', evidence: 'guess', optional: true },
  unpublishArtigo:    { method: 'PUT',    path: '/{g}/{m}/blog/unpublish/{id}', evidence: 'guess', optional: true },
  deleteArtigo:       { method: 'DELETE', path: '/{g}/{m}/blog/artigo/{id}', evidence: 'spec' },
  addArtigoFile:      { method: 'POST',   path: '/{g}/{m}/blog/content/{id}', evidence: 'seen' },
  removeArtigoFile:   { method: 'DELETE', path: '/{g}/{m}/blog/content/{id}/{hash_sum}', evidence: 'guess' },
  copyArtigoFile:     { method: 'POST',   path: '/{g}/{m}/blog/content/copy/{id}/hash_sum/{hash_sum}', evidence: 'spec' },
  artigoWhereis:      { method: 'GET',    path: '/{g}/{m}/blog/artigo/{id}/whereis', evidence: 'spec' },
  artigoText:         { method: 'GET',    path: '/{g}/{m}/blog/content/{id}', evidence: 'spec' },
  downloadArtigoFile: { method: 'GET',    path: '/{g}/{m}/blog/content/{id}/{file}', evidence: 'spec' },

  listGalaxias:       { method: 'GET',    path: '/galaxia', evidence: 'seen' },
  defaultGalaxia:     { method: 'GET',    path: '/galaxia/default', evidence: 'spec' },
  getGalaxia:         { method: 'GET',    path: '/galaxia/{g}', evidence: 'spec' },
  galaxiasOfMucua:    { method: 'GET',    path: '/mucua/{m}/galaxia', evidence: 'spec' },
  createGalaxia:      { method: 'POST',   path: '/galaxia/{m}', evidence: 'guess' },
  updateGalaxia:      { method: 'PUT',    path: '/galaxia/{g}', evidence: 'guess' },
  addGalaxiaFile:     { method: 'POST',   path: '/{g}/galaxia/content', evidence: 'guess' },
  removeGalaxiaFile:  { method: 'DELETE', path: '/{g}/galaxia/content', evidence: 'guess' },
  syncGalaxia:        { method: 'POST',   path: '/{g}/galaxia/sync', evidence: 'spec', slow: true },

  listMucuas:         { method: 'GET',    path: '/mucua', evidence: 'seen' },
  findMucuas:         { method: 'GET',    path: '/mucua/find', evidence: 'spec' },
  defaultMucua:       { method: 'GET',    path: '/mucua/default', evidence: 'spec' },
  getMucua:           { method: 'GET',    path: '/{g}/mucua/{m}', evidence: 'spec' },
  mucuasOfGalaxia:    { method: 'GET',    path: '/{g}/mucua', evidence: 'spec' },
  createMucua:        { method: 'POST',   path: '/{g}/mucua', evidence: 'guess' },
  updateMucua:        { method: 'PUT',    path: '/{g}/mucua/{m}', evidence: 'guess' },
  addMucuaFile:       { method: 'POST',   path: '/{g}/{m}/mucua/content', evidence: 'guess' },
  removeMucuaFile:    { method: 'DELETE', path: '/{g}/{m}/mucua/content', evidence: 'guess' },

  listMocambolas:     { method: 'GET',    path: '/users', evidence: 'spec', member: true },
  findMocambolas:     { method: 'GET',    path: '/mocambola/find', evidence: 'spec' },
  getMocambola:       { method: 'GET',    path: '/{g}/{m}/mocambola/{username}', evidence: 'spec' },
  createMocambola:    { method: 'POST',   path: '/{g}/{m}/mocambola', evidence: 'guess' },
  updateMocambola:    { method: 'PUT',    path: '/{g}/{m}/mocambola/{username}', evidence: '2022' },
  setPassword:        { method: 'POST',   path: '/{g}/{m}/mocambola/password', evidence: '2022' },
  recoverAccount:     { method: 'POST',   path: '/{g}/{m}/mocambola/recover', evidence: '2022', anonymous: true, repeatable: true },
  addAvatar:          { method: 'POST',   path: '/{g}/{m}/mocambola/content/{username}', evidence: 'guess' },
  removeAvatar:       { method: 'DELETE', path: '/{g}/{m}/mocambola/content/{username}/{hash_sum}', evidence: 'guess' },
  avatar:             { method: 'GET',    path: '/{g}/{m}/mocambola/thumbnail/{username}/{hash_sum}', evidence: 'spec', media: true },

  publicKey:          { method: 'GET',    path: '/mucua/pub_key', evidence: 'spec' },
  listKeys:           { method: 'GET',    path: '/mucua/authorized_keys', evidence: 'spec', member: true },
  addKey:             { method: 'POST',   path: '/mucua/authorized_keys', evidence: 'guess' },
  listRotas:          { method: 'GET',    path: '/{g}/{m}/rotas', evidence: 'spec', member: true },
  addRota:            { method: 'POST',   path: '/{g}/{m}/rota', evidence: 'guess' },
  removeRota:         { method: 'DELETE', path: '/{g}/{m}/rota', evidence: 'guess' },
  listPedidos:        { method: 'GET',    path: '/{g}/{m}/pedidos', evidence: 'guess', member: true },
  processPedidos:     { method: 'POST',   path: '/{g}/{m}/pedidos/process', evidence: 'guess', slow: true },
  removePedido:       { method: 'DELETE', path: '/{g}/{m}/pedido/{id}', evidence: 'guess' },
  listLayers:         { method: 'GET',    path: '/mapa/find', evidence: 'guess' },
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof table;

/** Every call that bbx makes. The SDK, `doctor` and the manual all read this table. */
export const OPERATIONS: Readonly<Record<OperationName, Operation>> = table;
export const OPERATION_NAMES = Object.keys(table) as OperationName[];
