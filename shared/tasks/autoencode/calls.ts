import { fold, returning, run } from '../../api/call'
import { pathSchema } from '../../experiment/fields'
import type { CodeScatter, ReconstructionPreview, WorstSample } from './reconstructions'

export const autoencodeCalls = {
  readReconstructions: returning<ReconstructionPreview[]>().takes(run.extend({ fold })),
  readWorst: returning<WorstSample[]>().takes(run),
  readCodes: returning<CodeScatter>().takes(run.extend({ fold })),
  writeCodes: returning<{ path: string; shape: number[]; filled: number }>().takes(
    run.extend({ fold: fold.optional(), path: pathSchema }),
  ),
}
