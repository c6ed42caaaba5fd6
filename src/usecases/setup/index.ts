export { checkSession, knock, logIn, rolesOf, webLoginAddress, whoIsLoggedIn } from './account.js';
export { checkSettingName, readSettings, SETTING_NAMES, writeSetting } from './config.js';
export {
  checkProfileName,
  listProfiles,
  rememberMucua,
  removeProfile,
  saveInProfile,
  selectProfile,
} from './profiles.js';
