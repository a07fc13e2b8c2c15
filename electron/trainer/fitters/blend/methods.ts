// The models without gradients: each is a transform and an estimator.
import { keysOf, range } from '#shared/arrays'
import type { LearnerName, MethodName } from '#shared/experiment/catalogue'
import { randomFor } from '#shared/random'
import type { Series } from '../../kernels/kernels'
import { classicalFeatures } from '../../transforms/features'
import { quant } from '../../transforms/quant'
import { miniRocket, multiRocketHydra } from '../../transforms/rockets'
import { randomShapelets } from '../../transforms/shapelets'
import { tangentSpace } from '../../transforms/tangent'
import { sectionOf, within, type Transform } from '../../transforms/transform'
import { plainValues } from '../../transforms/values'
import { between, type Estimator, type Work } from '../estimator'
import { ridgeByBlocks } from '../ridge/by-blocks'
import { ridge } from '../ridge/ridge'
import { extraTrees } from '../trees/trees'
import type { MemberModel, Setting } from './member'
import type { Lesson } from './training-set'

/** The training samples that a transform is fitted on: one for each of MiniRocket's kernels, if they fit. */
const CASES = { most: 2688, values: 2 ** 22, fewest: 8 }

function casesOf(lesson: Lesson, { key }: Work): Series {
  const most = Math.min(CASES.most, Math.max(CASES.fewest, Math.floor(CASES.values / lesson.values)))
  return lesson.read(
    randomFor(...key, 'cases')
      .shuffle(range(lesson.count))
      .slice(0, most),
  )
}

/** Of two estimators it keeps the one with the smaller inner error, unless the settings name one. */
function method(
  transformFor: (setting: Setting) => Transform,
  estimators: Partial<Record<LearnerName, Estimator>>,
): MemberModel {
  const all = keysOf(estimators as Record<LearnerName, Estimator>).map((name) => ({
    name,
    estimator: estimators[name] as Estimator,
  }))
  return {
    async fit(lesson, work, setting) {
      const { learner } = setting.job.settings.model
      const candidates = all.length > 1 && learner ? all.filter(({ name }) => name === learner) : all
      const transform = transformFor(setting)
      const most = Math.max(...candidates.map(({ estimator }) => estimator.mostFeatures(lesson.count)))
      const fitted = transform.fit(casesOf(lesson, work), setting.bench, work.key, most)
      const blocks = transform.blocks(fitted, setting.bench)
      const targets = lesson.targetsOf(lesson.probes.flat()).values
      const tried = []
      for (const [index, { name, estimator }] of candidates.entries()) {
        const own = between(work, index / candidates.length, (index + 1) / candidates.length)
        const { arrays, inner } = await estimator.fit(blocks, lesson, own)
        const error = inner.values.reduce((total, value, at) => total + (value - targets[at]) ** 2, 0)
        tried.push({ arrays: { ...within('transform', fitted), ...within(name, arrays) }, inner, error })
      }
      return tried.reduce((best, other) => (other.error < best.error ? other : best))
    },

    open(arrays, setting) {
      const { name, estimator } = all.find((own) => Object.keys(sectionOf(own.name, arrays)).length > 0) ?? all[0]
      const blocks = transformFor(setting).blocks(sectionOf('transform', arrays), setting.bench)
      return {
        ...estimator.open(sectionOf(name, arrays), blocks, setting.bench.kernels),
        givesMeans: estimator.givesMeans,
      }
    },
  }
}

/** QUANT's features are many and alike, so a tenth of them at a node is enough. */
const TRIED = { ofQuant: 0.1, ofOthers: 1 / 3 }

export const METHODS: Record<MethodName, MemberModel> = {
  minirocket: method(() => miniRocket, { linear: ridge }),
  multirocket_hydra: method(() => multiRocketHydra, { linear: ridge }),
  shapelets: method(() => randomShapelets, { linear: ridge }),
  quant: method(() => quant, { trees: extraTrees(TRIED.ofQuant) }),
  tangent: method(() => tangentSpace, { linear: ridgeByBlocks }),
  // A table's columns are features already.
  features: method(
    ({ job }) => (job.settings.preprocess.normalize === 'per-feature' ? plainValues : classicalFeatures),
    {
      linear: ridge,
      trees: extraTrees(TRIED.ofOthers),
    },
  ),
  ridge: method(() => plainValues, { linear: ridge }),
  extra_trees: method(() => plainValues, { trees: extraTrees(TRIED.ofOthers) }),
}
