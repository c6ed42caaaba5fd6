export { applyEdit, type Edit, readPicture } from './editing.js';
export {
  type Account,
  avatarOf,
  changePassword,
  checkSignUp,
  editMocambola,
  findAccount,
  listMocambolas,
  recoverPassword,
  signUp,
} from './mocambolas.js';
export { chooseDefault, createNamed, editNamed, listNamed, type NamedProfile, showNamed } from './named.js';
export { withProfile } from './profile.js';
