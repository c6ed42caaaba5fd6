export { attachedPicture, picturesOf } from './pictures.js';
export { findPlayer, play, type Player } from './play.js';
