export const sheetsFailures = {};
