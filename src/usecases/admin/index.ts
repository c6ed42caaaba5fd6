export { type Census, type CountedFile, takeCensus } from './census.js';
export { areAlike, compareMucuas, type Comparison, type Difference, type LinkProblem } from './compare.js';
export { authorizedKeys, authorizeKeys, newKeys, ownKey } from './keys.js';
export { actorOf, linkMucuas, type LinkPlan, type LinkReport, type LinkStep, planLink } from './link.js';
export { type Pair, profileThatFailed } from './pair.js';
export {
  listPedidos,
  pedidoPlaces,
  pedidosNamed,
  type PlacedPedido,
  removePedidos,
  titlesOf,
} from './pedidos.js';
export { type Processing, processPedidos } from './process.js';
export { type ApiReply, callApi, filledPath, METHODS, replyText } from './raw-call.js';
export { chooseWanted, type CopyRequest, requestCopies } from './request.js';
export { addRota, countRotas, listRotas, removeRota } from './rotas.js';
export { type AgeLimits, type Concern, type GalaxiaStatus, readStatus, type Status } from './status.js';
export { type GalaxiaSync, syncGalaxias, type SyncReport } from './sync.js';
