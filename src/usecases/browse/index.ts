export {
  type LoadedMap,
  loadMap,
  MAP_PATIENCE_SECONDS,
  midiasLayer,
  type MidiasOptions,
  mucuaLayers,
  namedLayers,
} from './map.js';
export { readText, topTags } from './reading.js';
