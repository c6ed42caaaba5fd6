export const readingFailures = {};
