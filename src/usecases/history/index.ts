export { type ActionDetails, listHistory, type PastAction, type PastWrite, showAction } from './list.js';
