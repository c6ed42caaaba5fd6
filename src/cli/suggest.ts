/** What somebody meant by a word that bbx does not know. No guess is better than a wild one. */
import { distance } from 'fastest-levenshtein';
import { fold } from '../domain/text.js';
import type { CommandDefinition } from './definition.js';

/** What people type for a command, in Portuguese, Spanish, Italian and English, without accents. */
const OTHER_NAMES: Record<string, string> = {
  '--help': 'ajuda ayuda aiuto help',
  '--version': 'versao version versione',
  search: 'buscar busca procurar pesquisar cerca cercare find',
  upload: 'enviar subir publicar importar carica caricare invia send publish',
  download: 'baixar descargar scarica scaricare',
  login: 'entrar conectar accedi',
  logout: 'sair salir esci',
  sync: 'sincronizar sincronizza',
  undo: 'desfazer deshacer annulla',
  history: 'historico historial cronologia',
  changes: 'alteracoes mudancas cambios modifiche',
  status: 'estado situacao stato',
  tags: 'etiquetas etichette',
  keys: 'chaves claves chiavi',
  profiles: 'perfis perfil perfiles profili',
  config: 'configurar ajustes impostazioni settings',
  midia: 'media medios',
  artigo: 'articulo articolo article',
  rotas: 'rutas rotte routes',
  list: 'listar lista elenca ls',
  show: 'ver mostrar mostra view',
  add: 'adicionar anadir agregar aggiungi',
  create: 'criar crear crea',
  edit: 'editar alterar modifica',
  delete: 'apagar excluir borrar eliminar elimina remove rm',
  remove: 'remover apagar excluir quitar rimuovi delete rm',
  restore: 'restaurar ripristina',
  verify: 'verificar conferir verifica',
};

/** From this length on, a word with two slips is still plain to see. */
const LONG_WORD = 8;

/** The command line that `word` stands for, after the commands in `path`. */
export function commandMeant(word: string, path: CommandDefinition[]): string | undefined {
  const typed = fold(word).replace(/^--/, '');
  const children = word.startsWith('-') ? [] : (path.at(-1)?.commands ?? []);
  const offered = [
    '--help',
    ...(path.length === 1 ? ['--version'] : []),
    ...children.map(({ name }) => name),
  ];
  const meant = offered.find((name) => name === typed || OTHER_NAMES[name]?.split(' ').includes(typed));
  return meant && [...path.map(({ name }) => name), meant].join(' ');
}

/** One wrong letter, the right letters in another order, or the word's start. */
export function isSlipFor(typed: string, known: string): boolean {
  const [ours = '', theirs = ''] = [known, typed].map((word) => fold(word).replace(/^-+/, ''));
  const sorted = (word: string): string => word.split('').sort().join('');
  const mostSlips = theirs.length >= LONG_WORD ? 2 : 1;
  return distance(ours, theirs) <= mostSlips || sorted(ours) === sorted(theirs) || ours.startsWith(theirs);
}
