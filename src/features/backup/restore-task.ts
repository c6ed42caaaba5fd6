/** What a restore does with one item, and how that ends. */
import type { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { compareVersions, type FieldChange } from '../../domain/versions.js';
import type { Recreation } from '../../engine/send/recreate.js';
import type { BagEntry } from './restore-choose.js';
import type { SendableFile } from './restore-files.js';
import type { PutBack } from './restore-in-place.js';
import type { Refill } from './restore-refill.js';

export interface RestoreResult {
  /** `present` is on the mucua as in the bag; `kept` is there too, has changed since, and is left as it is. */
  result: 'planned' | 'restored' | 'present' | 'kept' | 'failed';
  /** The version in the bag. Absent when its record is too damaged to be read. */
  old?: Saber;
  /** In the bag, or the ref that names nothing there. */
  folder: string;
  now?: Saber;
  /** Once it is restored. */
  isPublic?: boolean;
  /** What is put back on the item that the mucua has. */
  changes: FieldChange[];
  /** The names of its files that the bag never had. */
  missingFiles: string[];
  /** Fields that the mucua did not store. */
  notStored: string[];
  failure?: Failure;
}

/** One item of the bag: how it stands, and what is to be done. */
export interface Task extends RestoreResult {
  /** Also for what an earlier run made: a late write may have created it twice. */
  recreation?: Omit<Recreation, 'place'>;
  /** For an item under a new smid: the files that it must have. */
  files?: SendableFile[];
  refill?: Refill;
  putBack?: PutBack;
  /** What an earlier run made of it, before a sync brought the item itself back. */
  twin?: string;
  /** Why an item that was public ends private. */
  hidden?: 'since' | 'deleted';
  /** It goes back, but keeps what this computer edited since. */
  keepsOwnEdits?: boolean;
}

export function taskOf(
  { folder, version }: Pick<BagEntry, 'folder' | 'version'>,
  task: Pick<Task, 'result'> & Partial<Task>,
): Task {
  return { folder, old: version?.item, changes: [], missingFiles: [], notStored: [], ...task };
}

/** The same task, for an item that the mucua has, but ending public or private. */
export function withVisibility(task: Task, is_public: boolean): Task {
  const { now, putBack: given, refill } = task;
  if (!now || task.isPublic === is_public) return task;
  const changes = [
    ...task.changes.filter(({ name }) => name !== 'is_public'),
    ...compareVersions(now, { ...now, is_public }),
  ];
  const base = given ?? {
    item: now,
    target: now,
    toSend: [],
    toRemove: [],
    missingFiles: [],
    isNewer: false,
  };
  const putBack =
    changes.length > 0 ? { ...base, changes, target: { ...base.target, is_public } } : undefined;
  const result = (putBack ?? refill) ? 'planned' : 'kept';
  return { ...task, result, putBack, changes, isPublic: is_public, hidden: undefined };
}
