export { catalogRecords, catalogStatus, SABER_KINDS } from './catalog.js';
export { chooseItems, type Chosen, lookAtAll, type Missing } from './choose.js';
export { findSaber, viewSaber } from './find.js';
export { catalogTags } from './queries.js';
export { liveOrOffline, offlineOnly, remembered } from './remember.js';
export { knownPage, searchAll, searchPage, type SearchResult } from './search.js';
export { updateCatalog, updateCatalogAlone } from './update.js';
export { changeRecorder, clearCatalog, forgetPrivate, textAnswerName } from './upkeep.js';
