export const filesFailures = {};
