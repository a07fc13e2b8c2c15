/** In a run's folder: what took long to find out about a finished run. */
export const FINDING_FILES = {
  explanation: 'explanation.json',
  permutation: 'permutation.json',
  learningCurve: 'learning-curve.json',
} as const

export type FindingName = keyof typeof FINDING_FILES

export const isFindingFile = (name: string): boolean => Object.values<string>(FINDING_FILES).includes(name)
