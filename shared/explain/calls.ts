export const explainCalls = {}
