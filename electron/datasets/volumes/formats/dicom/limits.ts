export const DICOM_LIMITS = {
  files: 1_000_000,
  /** Of folders below the dataset's. */
  depth: 10,
  /** In one file. */
  frames: 65_536,
  /** All that comes before the pixels. */
  headerBytes: 2 ** 25,
  /** A deflated file, which is unpacked whole. */
  inflatedBytes: 2 ** 28,
  /** One frame, packed or not. */
  frameBytes: 2 ** 28,
} as const
