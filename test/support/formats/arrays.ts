/** By the format's name, as in format-examples.ts. */
export const examples = {}

/** What the fuzzer damages, as fuzz.ts describes. */
export const seeds = () => []
