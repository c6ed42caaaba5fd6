import type { Route } from './route.js';

const searchPatterns = (root: string): string[] =>
  ['', '/mucua/:mucua', '/galaxia/:galaxia'].map((filter) => `${root}/:searchkeys?${filter}`);

/** Every screen, in the menu's order. */
export const ROUTES: readonly Route[] = [
  {
    patterns: [...searchPatterns('archive'), 'home', ''],
    title: 'route.archive',
    section: 'archive',
    menu: 'everyone',
    load: async () => (await import('../screens/search/search.js')).ArchiveScreen,
  },
  {
    patterns: searchPatterns('blog'),
    title: 'route.blog',
    section: 'blog',
    menu: 'everyone',
    load: async () => (await import('../screens/search/search.js')).BlogScreen,
  },
  {
    patterns: ['login'],
    title: 'route.login',
    menu: 'visitors',
    load: async () => (await import('../screens/login.js')).LoginScreen,
  },
  {
    patterns: ['about'],
    title: 'route.about',
    menu: 'everyone',
    load: async () => (await import('../screens/about.js')).AboutScreen,
  },
];
