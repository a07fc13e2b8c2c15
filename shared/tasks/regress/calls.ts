import { returning, run } from '../../api/call'
import { whole } from '../../experiment/fields'
import { LIMITS } from '../../limits'
import type { Agreement } from './agreement'

export const regressCalls = {
  /** One target's held-out predictions beside its truth. */
  readAgreement: returning<Agreement>().takes(run.extend({ target: whole(0, LIMITS.targets - 1).default(0) })),
}
