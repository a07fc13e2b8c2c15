/** Files of code that the user has chosen or allowed in this window. Their edits need no further consent. */
export const ownFiles = new Set<string>()
