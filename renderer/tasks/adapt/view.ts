import { api } from '../../api/connection'
import { classifyView } from '../classify/view'
import type { TaskView } from '../view'

export const adaptView: TaskView = {
  ...classifyView,
  baseline: { title: 'Compare with source only', read: api.readBaseline, start: api.startBaseline },
  trainingCurves: () => ({
    loss: 'Class loss, on the source',
    sourceDomainLoss: 'Domain loss, on the source',
    targetDomainLoss: 'Domain loss, on the target',
    accuracy: 'Training accuracy',
  }),
}
