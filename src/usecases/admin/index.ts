export { authorizedKeys, authorizeKeys, newKeys, ownKey } from './keys.js';
export {
  type CopyRequest,
  lacksCopy,
  listPedidos,
  pedidoPlaces,
  pedidosNamed,
  type PlacedPedido,
  type Processing,
  processPedidos,
  removePedidos,
  requestCopies,
  titlesOf,
} from './pedidos.js';
export { type ApiReply, callApi, filledPath, METHODS, replyText } from './raw-call.js';
export { addRota, listRotas, removeRota } from './rotas.js';
export { type GalaxiaStatus, readStatus, type Status } from './status.js';
export { type GalaxiaSync, syncGalaxias, type SyncReport } from './sync.js';
