export { catalogRecords, catalogStatus, SABER_KINDS } from './catalog.js';
export {
  chooseItems,
  chooseMany,
  type Chosen,
  type ChosenMany,
  lookAtAll,
  type Missing,
  type Selection,
} from './choose.js';
export { findSaber, viewSaber } from './find.js';
export { itemFinder } from './finder.js';
export { PackedItems } from './packed.js';
export { catalogTags, looseMatches } from './queries.js';
export { liveOrOffline, offlineOnly, remembered } from './remember.js';
export { knownPage, searchAll, searchPage, type SearchResult } from './search.js';
export { updateCatalog, updateCatalogAlone } from './update.js';
export { changeRecorder, clearCatalog, forgetPrivate, textAnswerName } from './upkeep.js';
