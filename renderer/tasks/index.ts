import type { TaskName } from '#shared/tasks/index'
import { adaptView } from './adapt/view'
import { autoencodeView } from './autoencode/view'
import { classifyView } from './classify/view'
import { multilabelView } from './multilabel/view'
import { regressView } from './regress/view'
import { segmentView } from './segment/view'
import { suggestView } from './suggest/view'
import type { TaskView } from './view'

export const taskViews: Record<TaskName, TaskView> = {
  classify: classifyView,
  autoencode: autoencodeView,
  adapt: adaptView,
  segment: segmentView,
  suggest: suggestView,
  regress: regressView,
  multilabel: multilabelView,
}

export function viewOf(settings: { task: TaskName; segment?: object }): TaskView {
  const view = taskViews[settings.task]
  return view.variantFor?.(settings) ?? view
}
