import { classifyView } from '../classify/view'
import type { TaskView } from '../view'
import BaselineButton from './BaselineButton.vue'

export const adaptView: TaskView = {
  ...classifyView,
  actions: BaselineButton,
  trainingCurves: () => ({
    loss: 'Class loss, on the source',
    sourceDomainLoss: 'Domain loss, on the source',
    targetDomainLoss: 'Domain loss, on the target',
    accuracy: 'Training accuracy',
  }),
  groupNoun: 'domain',
}
