export type { Edit } from './editing.js';
export {
  type Account,
  avatarOf,
  checkSignUp,
  editMocambola,
  findAccount,
  listMocambolas,
  signUp,
} from './mocambolas.js';
export { chooseDefault, createNamed, editNamed, listNamed, type NamedProfile, showNamed } from './named.js';
export { changePassword, recoverPassword } from './passwords.js';
export { readPicture } from './pictures.js';
