/** The words that a mucua's authors may have chosen, in Portuguese and English. */
import { fold } from '../../domain/text.js';

const NOUNS = {
  pedido: 'pedido pedidos request requests solicitacao solicitacoes requisicao requisicoes',
  rota: 'rota rotas route routes remote remotes',
  layer: 'mapa mapas map maps camada camadas layer layers geojson',
  key: 'key chave pubkey',
  keys: 'keys chaves authorized autorizada autorizadas',
  content: 'content contents conteudo conteudos file files arquivo arquivos avatar picture',
  midia: 'acervo midia midias media',
  artigo: 'blog artigo artigos article articles',
  galaxia: 'galaxia galaxias galaxy',
  mucua: 'mucua mucuas',
  mocambola: 'mocambola mocambolas user users usuario usuarios',
  password: 'password senha',
};

const VERBS = {
  list: 'list lista listar listagem find buscar busca search pesquisar',
  add: 'add adicionar adiciona create criar cria new novo nova incluir inserir cadastrar register upload',
  update: 'update atualizar edit editar alterar change replace set',
  remove: 'remove remover delete del deletar excluir apagar cancel cancelar rm',
  process: 'process processar processa processamento run executar execute atender fulfil fulfill',
  sync: 'sync sincronizar sincroniza sincronizacao synchronize',
  copy: 'copy copiar copia',
  publish: 'publish publicar',
  unpublish: 'unpublish despublicar',
};

/** Words that change nothing about what a call does. */
const FILLERS =
  'get post put api v2 by of the por de do da dos das all todos todas pending pendente pendentes ' +
  'pub public publica ssh hash sum slug smid id';

/** Other names for the values that bbx sends, with the words run together. */
const VALUES = {
  g: 'g galaxia galaxy',
  m: 'm mucua defaultmucua',
  name: 'name nome alias apelido',
  uri: 'uri url address endereco remote',
  pub_key: 'pubkey publickey key chave chavepublica sshkey chavessh authorizedkey',
  hash_sum: 'hashsum hash contenthash',
  saber_smid: 'saber midia',
  description: 'description descricao',
  is_public: 'ispublic public publico publica',
  username: 'username user usuario',
  email: 'email mail',
  password: 'password senha currentpassword senhaatual oldpassword',
  new_password: 'newpassword novasenha senhanova',
  recovery_question: 'recoveryquestion question pergunta',
  recovery_answer: 'recoveryanswer answer resposta',
};

export type Noun = keyof typeof NOUNS;
export type Verb = keyof typeof VERBS;

/** What a path or a title says. */
export interface Meaning {
  nouns: Noun[];
  verbs: Verb[];
  /** Every word of it is known. */
  isClear: boolean;
}

export function meaningOf(text: string): Meaning {
  const words = wordsIn(text.replace(/\{[^}]*\}/g, ' ')).filter((word) => !has(FILLERS, word));
  const nouns = words.flatMap((word) => entryFor(NOUNS, word) ?? []);
  const verbs = words.flatMap((word) => entryFor(VERBS, word) ?? []);
  return { nouns, verbs, isClear: nouns.length + verbs.length === words.length };
}

/**
 * Which of our values a parameter asks for. `self` when it names the call's own subject, as `smid` and
 * `pedido_id` do in a call about pedidos.
 */
export function valueAskedBy(parameter: string, subjects: Noun[]): string | undefined {
  const words = wordsIn(parameter).filter((word) => !has('slug smid id uuid or ou', word));
  const others = words.filter((word) => !subjects.some((noun) => isNameOf(noun, word)));
  return others.length === 0
    ? 'self'
    : (entryFor(VALUES, words.join('')) ?? entryFor(VALUES, others.join('')));
}

/** A saber is a midia or an artigo. */
function isNameOf(noun: Noun, word: string): boolean {
  return has(NOUNS[noun], word) || (word === 'saber' && (noun === 'midia' || noun === 'artigo'));
}

function wordsIn(text: string): string[] {
  return fold(text.replace(/([a-z])([A-Z])/g, '$1 $2')).match(/[\p{L}\d]+/gu) ?? [];
}

function has(words: string, word: string): boolean {
  return words.split(' ').includes(word);
}

function entryFor<Key extends string>(table: Record<Key, string>, word: string): Key | undefined {
  return (Object.keys(table) as Key[]).find((key) => has(table[key], word));
}
