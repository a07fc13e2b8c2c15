export const percentOf = (share: number): string => `${Number((100 * share).toFixed(1))}%`
