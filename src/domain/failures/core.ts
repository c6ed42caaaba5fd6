import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const coreFailures = {
  // What was typed
  unknown_command: kind<{ name: string; help: string }>(EXIT.usage),
  unknown_option: kind<{ name: string; help: string }>(EXIT.usage),
  mistyped: kind<{ name: string; suggestion: string }>(EXIT.usage),
  missing_argument: kind<{ name: string; help: string }>(EXIT.usage),
  missing_value: kind<{ name: string; help: string }>(EXIT.usage),
  extra_arguments: kind<{ help: string }>(EXIT.usage),
  conflicting_options: kind<{ first: string; second: string }>(EXIT.usage),
  bad_choice: kind<{ name: string; value: string; choices: string }>(EXIT.usage),
  bad_number: kind<{ name: string; value: string; least: number; most: number }>(EXIT.usage),
  bad_address: kind<{ value: string }>(EXIT.usage),
  bad_reference: kind<{ value: string }>(EXIT.usage),
  bad_fingerprint: kind<{ value: string }>(EXIT.usage),
  bad_ca_file: kind<{ path: string }>(EXIT.usage),
  bad_proxy: kind(EXIT.usage),
  bad_token: kind(EXIT.usage),
  bad_profile_name: kind<{ name: string }>(EXIT.usage),
  bad_override: kind<{ value: string }>(EXIT.usage),
  unfillable_override: kind<{ operation: string; name: string; path: string }>(EXIT.usage),
  other_mucua: kind<{ address: string; server: string }>(EXIT.usage),
  no_server: kind(EXIT.usage),
  unknown_profile: kind<{ name: string }>(EXIT.usage),
  ambiguous_place: kind<{ value: string; candidates: string }>(EXIT.usage),
  needs_flag: kind<{ flag: string }>(EXIT.usage),
  flag_missing: kind<{ flag: string }>(EXIT.usage),
  needs_terminal: kind(EXIT.usage),
  file_missing: kind<{ path: string }>(EXIT.usage),
  file_unreadable: kind<{ path: string; code: string }>(EXIT.usage),
  input_too_big: kind<{ path: string; limit: number }>(EXIT.usage),
  username_missing: kind(EXIT.usage),
  password_missing: kind(EXIT.usage),
  declined: kind(EXIT.usage),

  // How a batch or a check ended; its own output says more
  some_failed: kind(EXIT.partial),
  unsuccessful: kind(EXIT.failed),

  // Who is asking
  wrong_password: kind(EXIT.login),
  login_needed: kind(EXIT.login),
  session_ended: kind(EXIT.login),
  not_allowed: kind<{ detail: string }>(EXIT.login),

  // What the mucua answered
  not_found: kind<{ what: string; status?: number }>(EXIT.notFound),
  unknown_galaxia: kind<{ value: string }>(EXIT.notFound),
  unknown_mucua: kind<{ value: string }>(EXIT.notFound),
  no_local_copy: kind<{ title: string; ref: string }>(EXIT.notFound),
  bytes_missing: kind<{ name: string; ref: string; status: number }>(EXIT.notFound),
  not_offered: kind<{ operation: string; call: string }>(EXIT.notFound),
  rejected: kind<{ status: number; detail: string }>(EXIT.usage),
  too_large: kind<{ name: string; size: number }>(EXIT.failed),
  server_error: kind<{ status: number; call: string; detail: string }>(EXIT.failed),
  bad_reply: kind<{ call: string }>(EXIT.failed),
  reply_too_big: kind<{ call: string; limit: number }>(EXIT.failed),
  too_deep: kind<{ what: string; limit: number }>(EXIT.failed),
  no_api: kind<{ server: string }>(EXIT.failed),

  // The way there
  unreachable: kind<{ server: string; code: string }>(EXIT.tryLater),
  api_down: kind<{ server: string; code: string }>(EXIT.tryLater),
  timed_out: kind<{ server: string; seconds: number }>(EXIT.tryLater),
  proxy_refused: kind<{ server: string; status: number }>(EXIT.tryLater),
  not_the_mucua: kind<{ server: string }>(EXIT.tryLater),
  redirected: kind<{ server: string; location: string }>(EXIT.tryLater),
  outcome_unknown: kind<{ call: string; code: string }>(EXIT.tryLater),
  no_tls: kind<{ host: string }>(EXIT.tryLater),
  tls_only: kind<{ host: string }>(EXIT.tryLater),
  certificate_untrusted: kind<{ server: string; fingerprint: string; code: string }>(EXIT.tryLater),
  certificate_changed: kind<{ server: string; fingerprint: string }>(EXIT.tryLater),

  // This computer
  locked: kind<{ pid: number; since: string }>(EXIT.locked),
  store_damaged: kind<{ path: string }>(EXIT.failed),
  store_too_new: kind<{ path: string; version: number }>(EXIT.failed),
  local_fault: kind<{ path: string; code: string }>(EXIT.failed),
  file_changed: kind<{ path: string }>(EXIT.failed),
  port_taken: kind<{ port: number }>(EXIT.failed),
  program_failed: kind<{ program: string; variable: string }>(EXIT.failed),
  interrupted: kind(EXIT.interrupted),
  internal: kind<{ detail: string }>(EXIT.failed),

  unknown_route: kind<{ route: string }>(EXIT.usage),
};
