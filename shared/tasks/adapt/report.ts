import { cite } from '../../report/references'
import { groupNoun, sizeWords } from '../../report/words'
import type { Run } from '../../runs/run'
import { classifyReport } from '../classify/report'
import type { TaskReport } from '../report'

function adapting({ settings: { adapt }, data, target }: Run): string {
  const domains = adapt?.domains === 'groups' ? `the ${groupNoun(data)}s` : 'source and target'
  const weight =
    adapt?.ramp === 'fixed' ? `a fixed weight of ${adapt.weight}` : `a weight rising from 0 to ${adapt?.weight}`
  const seen = target
    ? `a separate set of ${sizeWords(target)}, used without labels`
    : 'the scored samples themselves, seen without their labels'
  return `training was domain-adversarial (${cite('dann')}): a second head learnt to tell ${domains} apart behind a gradient reversal with ${weight}, and the target domain was ${seen}`
}

export const adaptReport: TaskReport = {
  ...classifyReport,
  groupNoun: 'domain',
  method: adapting,
  scoreNote: ({ adapt }) => (adapt?.target ? undefined : 'Training saw the scored samples, without their labels.'),
}
