import type { Route } from './route.js';

const searchPatterns = (root: string): string[] =>
  ['', '/mucua/:mucua', '/galaxia/:galaxia'].map((filter) => `${root}/:searchkeys?${filter}`);

/** Every screen, in the menu's order. The patterns are the website's, with a few of our own beside them. */
// prettier-ignore
export const ROUTES: readonly Route[] = [
  { patterns: [...searchPatterns('archive'), 'home', ''], title: 'route.archive', section: 'archive', menu: 'everyone',
    load: async () => (await import('../screens/search/search.js')).ArchiveScreen },
  { patterns: searchPatterns('blog'), title: 'route.blog', section: 'blog', menu: 'everyone',
    load: async () => (await import('../screens/search/search.js')).BlogScreen },
  { patterns: ['mapa'], title: 'route.mapa', section: 'mapa', menu: 'everyone',
    load: async () => (await import('../screens/map/map.js')).MapScreen },

  { patterns: ['createmidia'], title: 'route.upload', section: 'archive', members: true, menu: 'members',
    load: async () => (await import('../screens/transfers/upload.js')).UploadScreen },
  { patterns: ['midia/:g/:m/:id'], title: 'route.midia', section: 'archive',
    load: async () => (await import('../screens/items/midia.js')).MidiaScreen },
  { patterns: ['midia/:g/:m/:id/edit'], title: 'route.edit_midia', section: 'archive', members: true,
    load: async () => (await import('../screens/items/midia-edit.js')).MidiaEditScreen },
  { patterns: ['midia/:g/:m/:id/files'], title: 'route.files', section: 'archive',
    load: async () => (await import('../screens/items/files.js')).MidiaFilesScreen },
  { patterns: ['gallery'], title: 'route.gallery', section: 'archive',
    load: async () => (await import('../screens/items/gallery.js')).GalleryScreen },

  { patterns: ['createartigo'], title: 'route.new_artigo', section: 'blog', members: true, menu: 'members',
    load: async () => (await import('../screens/items/artigo-form.js')).NewArtigoScreen },
  { patterns: ['blog/:g/:m/:id/edit'], title: 'route.edit_artigo', section: 'blog', members: true,
    load: async () => (await import('../screens/items/artigo-form.js')).ArtigoEditScreen },
  { patterns: ['blog/:g/:m/:id'], title: 'route.artigo', section: 'blog',
    load: async () => (await import('../screens/items/artigo.js')).ArtigoScreen },
  { patterns: ['blog/:g/:m/:id/files'], title: 'route.files', section: 'blog',
    load: async () => (await import('../screens/items/files.js')).ArtigoFilesScreen },

  { patterns: ['transfers'], title: 'route.transfers', showsJobs: true, menu: 'everyone',
    load: async () => (await import('../screens/transfers/transfers.js')).TransfersScreen },

  { patterns: ['galaxias'], title: 'network.galaxias', menu: 'everyone',
    load: async () => (await import('../screens/network/named-list.js')).GalaxiasScreen },
  { patterns: ['galaxia/:galaxia'], title: 'route.galaxia',
    load: async () => (await import('../screens/network/named-profile.js')).GalaxiaScreen },
  { patterns: ['galaxia/:galaxia/edit'], title: 'route.edit_galaxia', members: true,
    load: async () => (await import('../screens/network/named-form.js')).GalaxiaEditScreen },
  { patterns: ['creategalaxia'], title: 'route.new_galaxia', members: true,
    load: async () => (await import('../screens/network/named-form.js')).NewGalaxiaScreen },

  { patterns: ['mucuas'], title: 'network.mucuas', menu: 'everyone',
    load: async () => (await import('../screens/network/named-list.js')).MucuasScreen },
  { patterns: [':galaxia/mucua/:mucua', 'mucua/:mucua'], title: 'field.mucua',
    load: async () => (await import('../screens/network/named-profile.js')).MucuaScreen },
  { patterns: [':galaxia/mucua/:mucua/edit', 'mucua/:mucua/edit'], title: 'route.edit_mucua', members: true,
    load: async () => (await import('../screens/network/named-form.js')).MucuaEditScreen },
  { patterns: ['createmucua'], title: 'route.new_mucua', members: true,
    load: async () => (await import('../screens/network/named-form.js')).NewMucuaScreen },

  { patterns: ['pedidos'], title: 'route.pedidos', members: true,
    load: async () => (await import('../screens/admin/pedidos.js')).PedidosScreen },
  { patterns: ['rotas'], title: 'route.rotas', members: true,
    load: async () => (await import('../screens/admin/rotas.js')).RotasScreen },
  { patterns: ['rotas/new'], title: 'route.new_rota', members: true,
    load: async () => (await import('../screens/admin/rotas.js')).NewRotaScreen },
  { patterns: ['keys'], title: 'route.keys', members: true,
    load: async () => (await import('../screens/admin/keys.js')).KeysScreen },

  { patterns: ['mocambolas'], title: 'route.mocambolas', menu: 'everyone',
    load: async () => (await import('../screens/network/mocambola.js')).MocambolasScreen },
  { patterns: ['mocambola'], title: 'route.own_profile', members: true, menu: 'members',
    load: async () => (await import('../screens/network/mocambola.js')).MocambolaScreen },
  { patterns: ['mocambola/:username', 'mocambola/:g/:m/:username'], title: 'route.mocambola',
    load: async () => (await import('../screens/network/mocambola.js')).MocambolaScreen },
  { patterns: ['mocambola/edit', 'mocambola/:g/:m/:username/edit'], title: 'route.edit_profile', members: true, menu: 'members',
    load: async () => (await import('../screens/network/account-forms.js')).MocambolaEditScreen },
  { patterns: ['mocambola/password'], title: 'route.password', members: true,
    load: async () => (await import('../screens/network/password-forms.js')).PasswordScreen },
  { patterns: ['login'], title: 'route.login', menu: 'visitors',
    load: async () => (await import('../screens/login.js')).LoginScreen },
  { patterns: ['createmocambola'], title: 'route.sign_up', menu: 'everyone',
    load: async () => (await import('../screens/network/account-forms.js')).SignUpScreen },
  { patterns: ['mocambola/recovery_password'], title: 'route.recovery', menu: 'visitors',
    load: async () => (await import('../screens/network/password-forms.js')).RecoveryScreen },
  { patterns: ['about'], title: 'route.about', menu: 'everyone',
    load: async () => (await import('../screens/about.js')).AboutScreen },
];
