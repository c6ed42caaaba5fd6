import type { OperationName } from '../operations.js';
import type { Noun, Verb } from './vocabulary.js';

/** How to recognise one of our calls, wherever a mucua keeps it. */
export interface Want {
  verb: Verb;
  /** It must speak of all these, and of nothing else but `near`. */
  nouns: Noun[];
  near?: Noun[];
  /** The value for a parameter that names the subject itself. */
  self?: string;
  /** Values without which the call would mean something else. `a|b` is either. */
  carries?: string[];
  /** The id of what the call creates. An endpoint with that in its address changes one that exists. */
  creates?: string;
  /** The value for a parameter that names a mucua other than the one addressed. */
  neighbour?: string;
  /** A plain PUT does it too. Elsewhere, a PUT may replace what is there. */
  upsert?: boolean;
  /** What we send, besides the values in our own path. `spare` values go only where they are asked for. */
  query?: string[];
  json?: string[];
  form?: string[];
  spare?: string[];
  file?: boolean;
  /** The body is a whole record, whose fields keep their names. */
  record?: boolean;
}

const PLACES: Noun[] = ['galaxia', 'mucua'];
const ITEMS: Noun[] = [...PLACES, 'midia', 'artigo', 'content'];
const NAMED = ['name', 'description', 'is_public'];
const PERSON = ['username', 'name', 'email', 'recovery_question'];
const ONE_FILE = ['id', 'hash_sum'];

/** The calls that may be adapted. Search and upload are not among them, so they never wait for a document. */
// prettier-ignore
export const WANTS: Partial<Record<OperationName, Want>> = {
  listPedidos:       { verb: 'list',    nouns: ['pedido'], near: ITEMS },
  processPedidos:    { verb: 'process', nouns: ['pedido'], near: ITEMS },
  removePedido:      { verb: 'remove',  nouns: ['pedido'], near: ITEMS, self: 'id', carries: ['id|hash_sum'], spare: ['saber_smid', 'hash_sum'] },
  listRotas:         { verb: 'list',    nouns: ['rota'], near: PLACES },
  addRota:           { verb: 'add',     nouns: ['rota'], near: PLACES, self: 'uri', neighbour: 'name', carries: ['uri'], upsert: true, json: ['name', 'uri'] },
  removeRota:        { verb: 'remove',  nouns: ['rota'], near: PLACES, self: 'id', neighbour: 'name', carries: ['name|uri|id'], query: ['name'], spare: ['uri', 'id'] },
  publicKey:         { verb: 'list',    nouns: ['key'], near: PLACES },
  listKeys:          { verb: 'list',    nouns: ['keys'], near: [...PLACES, 'key'] },
  addKey:            { verb: 'add',     nouns: ['keys'], near: [...PLACES, 'key'], self: 'pub_key', carries: ['pub_key'], json: ['pub_key'] },
  listLayers:        { verb: 'list',    nouns: ['layer'], near: PLACES, query: ['pag_atual', 'pag_tamanho'] },
  syncGalaxia:       { verb: 'sync',    nouns: [], near: ['galaxia'], self: 'g', carries: ['g'] },

  copyMidiaFile:     { verb: 'copy',    nouns: ['midia'], near: ['content'], self: 'id', carries: ['id'] },
  copyArtigoFile:    { verb: 'copy',    nouns: ['artigo'], near: ['content'], self: 'id', carries: ['id'] },
  updateMidia:       { verb: 'update',  nouns: ['midia'], self: 'id', carries: ['id'], record: true },
  updateArtigo:      { verb: 'update',  nouns: ['artigo'], self: 'id', carries: ['id'], record: true },
  publishMidia:      { verb: 'publish', nouns: ['midia'], self: 'id', carries: ['id'] },
  publishArtigo:     { verb: 'publish', nouns: ['artigo'], self: 'id', carries: ['id'] },
  unpublishMidia:    { verb: 'unpublish', nouns: ['midia'], self: 'id', carries: ['id'] },
  unpublishArtigo:   { verb: 'unpublish', nouns: ['artigo'], self: 'id', carries: ['id'] },
  removeMidiaFile:   { verb: 'remove',  nouns: ['midia', 'content'], self: 'id', carries: ONE_FILE },
  removeArtigoFile:  { verb: 'remove',  nouns: ['artigo', 'content'], self: 'id', carries: ONE_FILE },

  createGalaxia:     { verb: 'add',     nouns: ['galaxia'], creates: 'g', carries: ['name'], json: NAMED },
  updateGalaxia:     { verb: 'update',  nouns: ['galaxia'], self: 'g', carries: ['g'], json: NAMED, record: true },
  addGalaxiaFile:    { verb: 'add',     nouns: ['galaxia', 'content'], self: 'g', carries: ['g'], file: true },
  removeGalaxiaFile: { verb: 'remove',  nouns: ['galaxia', 'content'], self: 'g', carries: ['g', 'hash_sum'], query: ['hash_sum'] },
  createMucua:       { verb: 'add',     nouns: ['mucua'], creates: 'm', carries: ['name'], json: NAMED },
  updateMucua:       { verb: 'update',  nouns: ['mucua'], self: 'm', carries: ['m'], json: NAMED, record: true },
  addMucuaFile:      { verb: 'add',     nouns: ['mucua', 'content'], self: 'm', carries: ['m'], file: true },
  removeMucuaFile:   { verb: 'remove',  nouns: ['mucua', 'content'], self: 'm', carries: ['m', 'hash_sum'], query: ['hash_sum'] },
  createMocambola:   { verb: 'add',     nouns: ['mocambola'], self: 'username', creates: 'username', carries: ['username'], json: [...PERSON, 'password', 'recovery_answer'] },
  updateMocambola:   { verb: 'update',  nouns: ['mocambola'], self: 'username', carries: ['username'], json: [...PERSON, 'recovery_answer'], record: true },
  setPassword:       { verb: 'update',  nouns: ['password'], near: ['mocambola'], self: 'password', carries: ['new_password'], form: ['new_password', 'password', 'recovery_answer'] },
  addAvatar:         { verb: 'add',     nouns: ['mocambola', 'content'], self: 'username', carries: ['username'], file: true },
  removeAvatar:      { verb: 'remove',  nouns: ['mocambola', 'content'], self: 'username', carries: ['username', 'hash_sum'] },
};
