/**
 * The first steps of a restore: how much was lost, and what the neighbours still have. An item that is made again
 * before a sync would be there twice after it.
 */
import type { Galaxia } from '../../domain/directory.js';
import { Failure, recoverable } from '../../domain/failure.js';
import { parseRota, type Rota, rotaNameFor } from '../../domain/rota.js';
import { describeKey, type SshKey } from '../../domain/ssh-key.js';
import type { Connection } from '../../engine/connection.js';
import { settleDoubts } from '../../engine/doubts.js';
import { recordAction } from '../../engine/record.js';
import { Doubts } from '../../store/doubts.js';
import { authorizeKeys, newKeys } from '../network/keys.js';
import { leadsTo } from '../network/neighbours.js';
import { addRota, listRotas } from '../network/rotas.js';
import { syncGalaxias } from '../network/sync.js';
import { bagIdOf } from './bag-format.js';
import type { Installation } from './bag-network.js';
import { ifUnavailable, readInstallation } from './create-setup.js';
import { EVERYTHING, Listing } from './listing.js';
import { awaitsRecovery, looksWiped } from './loss.js';
import type { Source } from './restore-choose.js';
import { PlaceMap } from './restore-places.js';

export interface Survey {
  listing: Listing;
  places: PlaceMap;
  installation: Installation;
  /** How many items of the last backup the mucua does not have. */
  missing: number;
  /** It lost most of its items. */
  isWiped: boolean;
  /** Baobáxia was installed again, or the records have lost most of their files. */
  isDiskLost: boolean;
  /** The galaxias that have a rota, by smid. */
  linked: Set<string>;
  /** It had neighbours, and was not brought up to date with them. */
  isUnsynced: boolean;
}

/** What the bag knew and the mucua has lost. */
export interface OldLinks {
  rotas: (Rota & { galaxia: Galaxia })[];
  keys: SshKey[];
}

export interface RejoinOptions {
  /** Goes on without the neighbours. */
  force?: boolean;
  /** Changes nothing, so it does not sync. */
  dryRun?: boolean;
  onSurvey(survey: Survey): void;
  /** Whether to put them back. */
  offer(links: OldLinks): Promise<boolean>;
  /** Gets the key that the neighbours must accept, just before the restore stops. */
  onWaiting(key: string): Promise<void>;
  onSyncFailed(failure: Failure): void;
}

/** Gives the mucua as it is once it has all that its neighbours can give. */
export async function rejoinNeighbours(
  connection: Connection,
  source: Source,
  options: RejoinOptions,
): Promise<Survey> {
  // A write that lands late would spoil an item that was just found to be right.
  if (!options.dryRun)
    for (const { item } of new Doubts(connection.folders).all()) await settleDoubts(connection, item);
  const survey = await surveyMucua(connection, source);
  const isGone = ({ id }: { id: string }): boolean => !survey.listing.ids.has(id);
  const isAccident = survey.isDiskLost || survey.isWiped;
  options.onSurvey(survey);
  if (!isAccident && !source.chosen.some(isGone)) return survey;

  const linked = await linkedGalaxias(connection, survey);
  const lacking = source.network.rotas.filter(
    ({ galaxia, lost_at }) => !lost_at && !linked.has(survey.places.sameGalaxia(galaxia)?.smid ?? ''),
  );
  if (options.dryRun) return { ...survey, linked, isUnsynced: linked.size + lacking.length > 0 };
  if (!options.force && isNeighbours(connection, source)) {
    if (lacking.length > 0) throw new Failure('backup_of_neighbour', { server: source.network.server });
  } else if (!options.force) {
    // On a living mucua, somebody removed them on purpose.
    const links = isAccident ? await oldLinks(connection, source, survey, lacking) : { rotas: [], keys: [] };
    const isAgreed = links.rotas.length + links.keys.length > 0 && (await options.offer(links));
    if (isAgreed) await putLinksBack(connection, survey, links);
    if (lacking.length > (isAgreed ? links.rotas.length : 0))
      throw new Failure('backup_needs_rotas', {
        names: [...new Set(lacking.map(({ name }) => name))].join(', '),
      });
    if (isAgreed) for (const { galaxia } of links.rotas) linked.add(galaxia.smid);
  }
  if (linked.size === 0) return { ...survey, isUnsynced: lacking.length > 0 };

  const { syncs } = await syncGalaxias(connection, { galaxias: [...linked] });
  const failure = syncs.find((sync) => sync.failure)?.failure;
  if (failure && isAccident && !options.force) throw await stopFor(connection, failure, options);
  if (failure) options.onSyncFailed(failure);
  const after = await surveyMucua(connection, source);
  const isUnsynced = failure !== undefined || (Boolean(options.force) && lacking.length > 0);
  return { ...after, isDiskLost: survey.isDiskLost || after.isDiskLost, linked, isUnsynced };
}

/** The bag's rotas and keys are then another mucua's, and would link this one to itself. */
function isNeighbours({ site, target }: Connection, { network: { server, rotas } }: Source): boolean {
  return server !== site && rotas.some((rota) => leadsTo(rota, server, { name: target.name, server: site }));
}

async function surveyMucua(connection: Connection, { bag, network, living }: Source): Promise<Survey> {
  const [places, installation, listing] = await Promise.all([
    PlaceMap.on(connection, network),
    readInstallation(connection),
    new Listing().read(connection, EVERYTHING),
  ]);
  if (!listing.isComplete) throw new Failure('backup_not_listed', {});
  await listing.addUnlisted(connection, bag);
  const missing = living.filter(({ item }) => !listing.ids.has(bagIdOf(item))).length;
  const wasLocal = new Set(
    living.flatMap(({ item, files }) => (item.is_local && files.length > 0 ? item.smid : [])),
  );
  let emptied = 0;
  for (const { smid, is_local } of listing.items) if (!is_local && wasLocal.has(smid)) emptied++;
  return {
    listing,
    places,
    installation,
    missing,
    isWiped: looksWiped(missing, living.length),
    isDiskLost:
      awaitsRecovery(connection, network.installation, installation) || looksWiped(emptied, wasLocal.size),
    linked: new Set(),
    isUnsynced: false,
  };
}

async function linkedGalaxias(connection: Connection, { places }: Survey): Promise<Set<string>> {
  const linked = new Set<string>();
  for (const { smid } of places.listed.galaxias)
    if ((await listRotas(connection, places.ownPlaceIn(smid)).catch(ifUnavailable))?.length) linked.add(smid);
  return linked;
}

/** A rota of a galaxia that this mucua lacks has nowhere to go. */
async function oldLinks(
  connection: Connection,
  { network }: Source,
  { places, isDiskLost }: Survey,
  lacking: Source['network']['rotas'],
): Promise<OldLinks> {
  const rotas = lacking.flatMap(({ name, uri, galaxia: old }) => {
    const galaxia = places.sameGalaxia(old);
    // A mucua that lists bare addresses has no names for them.
    return galaxia ? [{ ...parseRota(name === uri ? rotaNameFor(uri) : name, uri), galaxia }] : [];
  });
  const known = (isDiskLost ? network.keys : []).flatMap(({ key, lost_at }) => {
    const described = describeKey(key);
    return described.fingerprint === null || lost_at ? [] : described;
  });
  const keys = known.length > 0 ? await newKeys(connection, known).catch(ifUnavailable) : [];
  return { rotas, keys: keys ?? [] };
}

function putLinksBack(given: Connection, { places }: Survey, { rotas, keys }: OldLinks): Promise<void> {
  return recordAction(given, 'backup restore', async (connection) => {
    for (const { galaxia, name, uri } of rotas)
      await addRota(connection, places.ownPlaceIn(galaxia.smid), { name, uri });
    await authorizeKeys(connection, keys);
  });
}

/** A mucua answers 500 when a neighbour refuses its key, or is off. */
async function stopFor(
  connection: Connection,
  failure: Failure,
  { onWaiting }: RejoinOptions,
): Promise<Failure> {
  if (failure.kind !== 'server_error') return failure;
  const key = await connection.client.keys.own().catch(recoverable);
  if (!(key instanceof Failure)) await onWaiting(key.line);
  return new Failure('backup_awaits_neighbours', {}, { cause: failure });
}
