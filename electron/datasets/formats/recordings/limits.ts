/** docs/formats/recordings.md lists them. */
export const RECORDING_LIMITS = {
  /** Of a .vhdr or a .hea. */
  headerBytes: 4 * 2 ** 20,
  channels: 10_000,
  /** Of a WFDB file of annotations, which is read at once. */
  annotationBytes: 64 * 2 ** 20,
  /** Of those that a WFDB database lists. */
  annotators: 100,
  /** Of a WFDB record. */
  segments: 10_000,
  /** The longest WFDB record that is one sample where data.window is not set. */
  sampleSeconds: 360,
} as const
