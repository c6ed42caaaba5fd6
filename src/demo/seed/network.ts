import type { Mucua } from '../mucua.js';

export const PRACTICE_ACCOUNT = { username: 'ana', password: 'semente' };

const ACCOUNTS = [
  {
    ...PRACTICE_ACCOUNT,
    name: 'Ana Exemplo',
    answer: 'baobá',
    roles: ['acervo.editor', 'acervo.publisher', 'mucua.paje'],
  },
  { username: 'bento', password: 'raiz', name: 'Bento Exemplo', answer: 'ipê', roles: [] },
];

/** Invented places and people. The first mucua is this one; the second is its neighbour. */
export function seedNetwork(mucua: Mucua): void {
  const { db } = mucua;
  const isHome = (name: string): number => Number(name.toLowerCase().startsWith(mucua.member ?? ''));
  const [home, neighbour] = ['Quintal de Treino', 'Porto Imaginário', 'Serra do Faz de Conta']
    .sort((first, second) => isHome(second) - isHome(first))
    .map((name) =>
      db.put('mucuas', {
        ...mucua.newRecord(name, name),
        description: 'Uma mucua inventada.',
        public_uri: null,
      }),
    );
  const [galaxia] = [
    { name: 'Viveiro', default_mucua: home?.smid ?? '' },
    { name: 'Cantorias', default_mucua: (mucua.member ? home : neighbour)?.smid ?? '' },
  ].map(({ name, default_mucua }) =>
    db.put('galaxias', {
      ...mucua.newRecord(name, name),
      description: 'Uma galáxia inventada.',
      default_mucua,
    }),
  );
  for (const { username, password, name, answer, roles } of ACCOUNTS) {
    db.put('secrets', { smid: username, password, answer });
    db.put('mocambolas', {
      ...mucua.newRecord(name, username),
      username,
      roles,
      email: `${username}@example.org`,
      recovery_question: 'Qual é a sua árvore?',
      galaxia_smid: galaxia?.smid ?? '',
      mucua_smid: home?.smid ?? '',
    });
  }
}
