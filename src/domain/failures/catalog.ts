export const catalogFailures = {};
