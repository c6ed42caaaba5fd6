import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const backupFailures = {
  not_a_backup: kind<{ path: string }>(EXIT.usage),
  backup_folder_taken: kind<{ path: string }>(EXIT.usage),
  backup_of_another: kind<{ path: string; server: string }>(EXIT.usage),
  backup_not_listed: kind(EXIT.tryLater),
  backup_damaged: kind<{ path: string }>(EXIT.failed),
  backup_file_differs: kind<{ path: string }>(EXIT.failed),
  backup_path_outside: kind<{ path: string }>(EXIT.failed),
  backup_galaxia_unknown: kind<{ galaxia: string }>(EXIT.failed),
  backup_not_refilled: kind<{ ref: string }>(EXIT.failed),
  backup_was_private: kind<{ kind: string; ref: string }>(EXIT.failed),
  backup_still_rotten: kind<{ ref: string }>(EXIT.failed),
  backup_fuller_elsewhere: kind<{ name: string; path: string; ref: string }>(EXIT.failed),
  backup_of_neighbour: kind<{ server: string }>(EXIT.failed),
  backup_needs_rotas: kind<{ names: string }>(EXIT.failed),
  backup_awaits_neighbours: kind(EXIT.tryLater),
  backup_list_late: kind(EXIT.usage),
  backup_needs_as_of: kind<{ total: number; command: string }>(EXIT.failed),
  backup_too_young: kind<{ first: string }>(EXIT.notFound),
  backup_looks_wiped: kind<{ lost: number; path: string }>(EXIT.failed),
  backup_new_disk: kind<{ path: string }>(EXIT.failed),
  backup_needs_login: kind<{ path: string }>(EXIT.login),
  backup_folder_unset: kind(EXIT.usage),
  backup_not_there: kind<{ path: string }>(EXIT.usage),
  not_in_backup: kind<{ ref: string }>(EXIT.notFound),
};
