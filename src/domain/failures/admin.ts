export const adminFailures = {};
