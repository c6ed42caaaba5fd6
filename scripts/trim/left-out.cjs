/* global module */
function refuse() {
  throw new Error('The build left out this part of a library: see scripts/trim/plugin.js.');
}
module.exports = refuse;
