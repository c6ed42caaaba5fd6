import { type Failure, recoverable } from '../../../domain/failure.js';
import type { Facts } from '../../../domain/failures/kind.js';

export type CheckName =
  | 'address'
  | 'certificate'
  | 'portal'
  | 'clock'
  | 'login'
  | 'roles'
  | 'media'
  | 'api'
  | 'habits'
  | 'rotas'
  | 'folders'
  | 'programs';

export type GoodFinding =
  | 'answers'
  | 'local_http'
  | 'certificate_valid'
  | 'certificate_pinned'
  | 'no_portal'
  | 'clock_agrees'
  | 'logged_in'
  | 'has_roles'
  | 'media_api'
  | 'media_root'
  | 'no_media'
  | 'api_fits'
  | 'habits_seen'
  | 'no_habits'
  | 'has_rotas'
  | 'rotas_unknown'
  | 'programs_found'
  | 'programs_absent'
  | 'folders_writable';

/** Each of these comes with advice. */
export type BadFinding =
  | 'skipped'
  | 'plain_http'
  | 'certificate_unchecked'
  | 'certificate_expiring'
  | 'certificate_expired'
  | 'clock_unknown'
  | 'clock_ahead'
  | 'clock_behind'
  | 'visitor'
  | 'no_roles'
  | 'roles_unknown'
  | 'media_absent'
  | 'api_undescribed'
  | 'api_lacks'
  | 'no_rotas'
  | 'folder_unwritable'
  | 'folder_nearly_full';

/** As facts, which the front ends put into words. */
export type Outcome =
  | { status: 'ok'; finding: GoodFinding; facts?: Facts }
  | { status: 'warn' | 'fail'; finding: BadFinding; facts?: Facts }
  | { status: 'fail'; failure: Failure };

export type Check = Outcome & { name: CheckName };

export const SKIPPED: Outcome = { status: 'warn', finding: 'skipped' };

export function isSkipped(check: Check): boolean {
  return 'finding' in check && check.finding === 'skipped';
}

/** For `.catch(…)`: a failure is the check's outcome, not the end of the examination. */
export function failed(error: unknown): { status: 'fail'; failure: Failure } {
  return { status: 'fail', failure: recoverable(error) };
}
