// The calls that hand folds and samples to other programs.
import { returning, run } from './call'

export const sampleCalls = {
  readSplits: returning<string>().takes(run),
}
