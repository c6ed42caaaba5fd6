export const contentFailures = {};
