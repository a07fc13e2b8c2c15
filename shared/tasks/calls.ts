// The calls that only one task answers.
import { adaptCalls } from './adapt/calls'
import { autoencodeCalls } from './autoencode/calls'
import { classifyCalls } from './classify/calls'
import { multilabelCalls } from './multilabel/calls'
import { regressCalls } from './regress/calls'
import { segmentCalls } from './segment/calls'
import { suggestCalls } from './suggest/calls'

export const taskCalls = {
  ...classifyCalls,
  ...adaptCalls,
  ...autoencodeCalls,
  ...segmentCalls,
  ...suggestCalls,
  ...regressCalls,
  ...multilabelCalls,
}
