export const importFailures = {};
