const MIB = 2 ** 20

/** What Foldwise accepts. docs/data.md lists them. */
export const LIMITS = {
  samples: 5_000_000,
  valuesPerSample: 2 ** 24,
  datasetBytes: 2 ** 40,
  /** In a folder or a manifest. */
  files: 1_000_000,
  /** Of one channel of a recording, before and after resampling. */
  recordingPoints: 2 ** 27,
  /** Of a recording in a table, which is held in memory. */
  tableRecordingValues: 2 ** 29,
  /** Of one channel that an FFT filter is applied to. */
  fourierPoints: 2 ** 23,
  annotations: 5_000_000,
  volumes: 100_000,
  /** Of one channel of a volume. */
  voxels: 2 ** 36,
  planeVoxels: 2 ** 26,
  volumeChannels: 256,
  voxelClasses: 250,
  /** Float32 holds every whole number up to here. */
  largestLabel: 2 ** 24,
  /** For the metrics that need a whole volume in memory. */
  measuredVoxels: 2 ** 27,
  /** In one epoch. */
  patches: 20_000_000,
  /** In a dataset of conversations. */
  tokens: 2 ** 27,
  distinctWords: 2 ** 23,
  typedTurnLength: 100_000,
  /** In one prediction. */
  contexts: 100_000,
  codeBytes: MIB,
  classes: 1000,
  /** Label columns, or different names in labels that are sets. */
  targets: 1000,
  /** Samples times targets. */
  targetValues: 50_000_000,
  labelLength: 200,
  lineBytes: 256 * MIB,
  npyHeaderBytes: MIB,
  experimentBytes: MIB,
  splitFileBytes: 256 * MIB,
  /** Folds times repeats. */
  folds: 1000,
  jobGibibytes: 100_000,
  /** Folds times repeats times samples. */
  assignments: 500_000_000,
  trials: 500,
  /** Trials times folds times repeats. */
  sweepFolds: 5000,
  /** Of a CSV of predictions, or a CSV log. */
  importedTableBytes: 2048 * MIB,
  eventBytes: 256 * MIB,
  /** In one import of logs. */
  importedPoints: 20_000_000,
  importedRuns: 1000,
  /** In one imported run. */
  importedSeries: 5000,
  seriesNameLength: 500,
  /** Of a packed run, when it is unpacked. */
  packBytes: 2 ** 38,
  /** Of a pack's scores, settings and log: the longest string that V8 makes, so all that any release has written. */
  manifestBytes: 512 * MIB - 24,
  /** Of the weights of all the models in one export. */
  exportBytes: 400 * MIB,
  /** Samples times classes. */
  predictedValues: 20_000_000,
  safetensorsHeaderBytes: 16 * MIB,
  /** Of one layer's output for one sample. */
  probedValues: 2 ** 24,
  requestBytes: 2 * MIB,
  pathLength: 4096,
  /** Electron ends a process that asks for 1 GiB at once. */
  tensorBytes: 960 * MIB,
} as const
