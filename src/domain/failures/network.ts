export const networkFailures = {};
