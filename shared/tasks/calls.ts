// The calls that only one task answers.
import { autoencodeCalls } from './autoencode/calls'
import { classifyCalls } from './classify/calls'
import { multilabelCalls } from './multilabel/calls'
import { regressCalls } from './regress/calls'
import { segmentCalls } from './segment/calls'
import { suggestCalls } from './suggest/calls'

export const taskCalls = {
  ...classifyCalls,
  ...autoencodeCalls,
  ...segmentCalls,
  ...suggestCalls,
  ...regressCalls,
  ...multilabelCalls,
}
