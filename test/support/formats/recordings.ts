import { brainVisionFiles } from '../writers/brainvision'
import { LABELS, POINTS } from './series'

const segments = (name) =>
  brainVisionFiles(name, {
    rows: [POINTS],
    common: { SegmentationType: 'MARKERBASED', SegmentDataPoints: 4 },
    markers: LABELS.flatMap((label, index) => [`Time 0,,${4 * index + 2},1,0`, `Stimulus,${label},${4 * index + 2},1,0`]),
  })

/** By the format's name, as in format-examples.ts. */
export const examples = {
  BrainVision: { recording: (name) => brainVisionFiles(name, { rows: [POINTS] }), dataset: segments, trials: segments },
}

/** What the fuzzer damages, as fuzz.ts describes. */
export const seeds = () => []
