export const backupFailures = {};
