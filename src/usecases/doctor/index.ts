export { type Check, isSkipped } from './check.js';
export { examine, isLacking, type OperationCheck } from './examine.js';
