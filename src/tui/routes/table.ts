import type { ComponentType } from 'react';
import type { Route } from './route.js';

const searchPatterns = (root: string): string[] =>
  ['', '/mucua/:mucua', '/galaxia/:galaxia'].map((filter) => `${root}/:searchkeys?${filter}`);

/** Every screen, in the menu's order. The patterns are the website's, with a few of our own beside them. */
// prettier-ignore
export const ROUTES: readonly Route[] = [
  { patterns: [...searchPatterns('archive'), 'home', ''], title: 'route.archive', section: 'archive', menu: 'browse', commands: ['search', 'midia'],
    load: async () => (await import('../screens/search/search.js')).ArchiveScreen },
  { patterns: searchPatterns('blog'), title: 'route.blog', section: 'blog', menu: 'browse', commands: ['artigo'],
    load: async () => (await import('../screens/search/search.js')).BlogScreen },
  { patterns: ['mapa'], title: 'route.mapa', section: 'mapa', menu: 'browse', commands: ['map'],
    load: async () => (await import('../screens/map/map.js')).MapScreen },
  { patterns: ['stats'], title: 'route.stats', section: 'archive', menu: 'browse', commands: ['stats'],
    load: async () => (await import('../screens/search/stats.js')).StatsScreen },

  { patterns: ['createmidia'], title: 'route.upload', section: 'archive', showsJobs: true, members: true, menu: 'add', only: 'members', commands: ['upload'],
    load: async () => (await import('../screens/upload/upload.js')).UploadScreen },
  { patterns: ['midia/:g/:m/:id'], title: 'route.midia', section: 'archive',
    load: async () => (await import('../screens/items/midia.js')).MidiaScreen },
  { patterns: ['midia/:g/:m/:id/edit'], title: 'route.edit_midia', section: 'archive', members: true,
    load: async () => (await import('../screens/items/midia-edit.js')).MidiaEditScreen },
  { patterns: ['midia/:g/:m/:id/files'], title: 'route.files', section: 'archive',
    load: async () => (await import('../screens/items/files.js')).MidiaFilesScreen },
  { patterns: ['midia/:g/:m/:id/pictures'], title: 'pictures.title', section: 'archive',
    load: async () => (await import('../screens/items/pictures.js')).MidiaPicturesScreen },
  { patterns: ['blog/:g/:m/:id/pictures'], title: 'pictures.title', section: 'blog',
    load: async () => (await import('../screens/items/pictures.js')).ArtigoPicturesScreen },
  { patterns: ['gallery'], title: 'route.gallery', section: 'archive',
    load: async () => (await import('../screens/items/gallery.js')).GalleryScreen },

  { patterns: ['createartigo'], title: 'route.new_artigo', section: 'blog', members: true, menu: 'add', only: 'members', commands: ['artigo new'],
    load: async () => (await import('../screens/items/artigo-form.js')).NewArtigoScreen },
  { patterns: ['blog/:g/:m/:id/edit'], title: 'route.edit_artigo', section: 'blog', members: true,
    load: async () => (await import('../screens/items/artigo-form.js')).ArtigoEditScreen },
  { patterns: ['blog/:g/:m/:id'], title: 'route.artigo', section: 'blog',
    load: async () => (await import('../screens/items/artigo.js')).ArtigoScreen },
  { patterns: ['blog/:g/:m/:id/files'], title: 'route.files', section: 'blog',
    load: async () => (await import('../screens/items/files.js')).ArtigoFilesScreen },

  { patterns: ['transfers'], title: 'route.transfers', showsJobs: true, menu: 'add', commands: ['imports'],
    load: async () => (await import('../frame/transfers.js')).TransfersScreen },

  { patterns: ['status'], title: 'route.status', menu: 'care', commands: ['status', 'copies'],
    load: async () => (await import('../screens/network/status.js')).StatusScreen },
  { patterns: ['sync'], title: 'route.sync', members: true, menu: 'care', commands: ['sync'],
    load: async () => (await import('../screens/network/status.js')).SyncScreen },
  { patterns: ['galaxias'], title: 'directory.galaxias', menu: 'browse', commands: ['galaxias'],
    load: async () => (await import('../screens/directory/galaxias-mucuas.js')).GalaxiasScreen },
  { patterns: ['galaxia/:galaxia'], title: 'route.galaxia',
    load: async () => (await import('../screens/directory/galaxias-mucuas.js')).GalaxiaScreen },
  { patterns: ['galaxia/:galaxia/edit'], title: 'route.edit_galaxia', members: true,
    load: async () => (await import('../screens/directory/galaxias-mucuas-form.js')).GalaxiaEditScreen },
  { patterns: ['creategalaxia'], title: 'route.new_galaxia', members: true, commands: ['galaxias create'],
    load: async () => (await import('../screens/directory/galaxias-mucuas-form.js')).NewGalaxiaScreen },

  { patterns: ['mucuas'], title: 'directory.mucuas', menu: 'browse', commands: ['mucuas'],
    load: async () => (await import('../screens/directory/galaxias-mucuas.js')).MucuasScreen },
  { patterns: [':galaxia/mucua/:mucua', 'mucua/:mucua'], title: 'field.mucua',
    load: async () => (await import('../screens/directory/galaxias-mucuas.js')).MucuaScreen },
  { patterns: [':galaxia/mucua/:mucua/edit', 'mucua/:mucua/edit'], title: 'route.edit_mucua', members: true,
    load: async () => (await import('../screens/directory/galaxias-mucuas-form.js')).MucuaEditScreen },
  { patterns: ['createmucua'], title: 'route.new_mucua', members: true, commands: ['mucuas create'],
    load: async () => (await import('../screens/directory/galaxias-mucuas-form.js')).NewMucuaScreen },

  { patterns: ['pedidos'], title: 'route.pedidos', members: true, menu: 'care', commands: ['pedidos', 'pedidos process'],
    load: async () => (await import('../screens/network/pedidos.js')).PedidosScreen },
  { patterns: ['rotas'], title: 'route.rotas', members: true, menu: 'care', commands: ['rotas'],
    load: async () => (await import('../screens/network/rotas.js')).RotasScreen },
  { patterns: ['rotas/new'], title: 'route.new_rota', members: true, commands: ['rotas add'],
    load: async () => (await import('../screens/network/rotas.js')).NewRotaScreen },
  { patterns: ['keys'], title: 'route.keys', members: true, menu: 'care', commands: ['keys', 'keys add'],
    load: async () => (await import('../screens/network/keys.js')).KeysScreen },
  { patterns: ['changes'], title: 'route.changes', menu: 'care', commands: ['changes'],
    load: async () => (await import('../screens/history/changes.js')).ChangesScreen },
  { patterns: ['history'], title: 'route.history', menu: 'care', commands: ['history'],
    load: async () => (await import('../screens/history/history.js')).HistoryScreen },

  { patterns: ['mocambolas'], title: 'route.mocambolas', menu: 'browse', commands: ['mocambolas'],
    load: async () => (await import('../screens/directory/mocambolas.js')).MocambolasScreen },
  { patterns: ['mocambola'], title: 'route.own_profile', members: true, menu: 'account', only: 'members', commands: ['whoami'],
    load: async () => (await import('../screens/directory/mocambolas.js')).MocambolaScreen },
  { patterns: ['mocambola/:username', 'mocambola/:g/:m/:username'], title: 'route.mocambola',
    load: async () => (await import('../screens/directory/mocambolas.js')).MocambolaScreen },
  { patterns: ['mocambola/edit', 'mocambola/:g/:m/:username/edit'], title: 'route.edit_profile', members: true, menu: 'account', only: 'members', commands: ['mocambolas edit'],
    load: async () => (await import('../screens/directory/mocambolas-forms.js')).MocambolaEditScreen },
  { patterns: ['mocambola/password'], title: 'route.password', members: true, commands: ['mocambolas password'],
    load: async () => (await import('../screens/directory/password-forms.js')).PasswordScreen },
  { patterns: ['login'], title: 'route.login', menu: 'account', only: 'visitors', commands: ['login'],
    load: async () => (await import('../screens/setup/login.js')).LoginScreen },
  { patterns: ['createmocambola'], title: 'route.sign_up', menu: 'account', commands: ['mocambolas create'],
    load: async () => (await import('../screens/directory/mocambolas-forms.js')).SignUpScreen },
  { patterns: ['mocambola/recovery_password'], title: 'route.recovery', menu: 'account', only: 'visitors', commands: ['mocambolas recover'],
    load: async () => (await import('../screens/directory/password-forms.js')).RecoveryScreen },
  { patterns: ['welcome'], title: 'welcome.title', isBare: true,
    load: async () => (await import('../screens/setup/welcome.js')).WelcomeScreen },
  { patterns: ['connect'], title: 'route.connect', menu: 'program', commands: ['login', 'profiles add'],
    load: async () => (await import('../screens/setup/connect.js')).ConnectScreen },
  { patterns: ['about'], title: 'route.about', menu: 'program',
    load: async () => (await import('../screens/setup/about.js')).AboutScreen },
];

export async function loadLogin(): Promise<ComponentType<{ reason: string }>> {
  return (await import('../screens/setup/login.js')).LoginForm;
}
