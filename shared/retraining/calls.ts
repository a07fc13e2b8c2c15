export const retrainingCalls = {}
