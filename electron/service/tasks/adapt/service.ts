import type { OpenDataset } from '../../data/open-data'
import { classifyService } from '../classify/service'
import type { TaskService } from '../task-service'
import { adaptationOf, adaptationWarnings, domainsOf, domainsOfRun } from './adaptation'

const groupsOf = (dataset: OpenDataset): string[] => dataset.groups.map(({ name }) => name)

export const adaptService: TaskService = {
  ...classifyService,
  nameSuffix: ' adapted',
  defaults: () => ({
    'model.head': 'deep',
    'adapt.domains': 'two',
    'adapt.weight': 1,
    'adapt.ramp': 'rising',
    // With more, the trunk and the domain head overshoot each other, and all of the target can end in one class.
    'train.beta1': 0.5,
  }),
  inspectFolds(planning) {
    const { settings, data, test, target } = planning
    const other = target ?? test
    const domains = domainsOf(settings, groupsOf(data), other ? groupsOf(other) : undefined)
    return { domains: domains?.count, warnings: adaptationWarnings(planning) }
  },
  adaptation: adaptationOf,
  domains: (record) => domainsOfRun(record)?.count,
  whyNoRefit: ({ id, target, test }) =>
    target || test
      ? undefined
      : `Each fold of run ${id} adapted to its own held-out part, so a refit has no target. Export the folds, or give adapt.target.`,
}
