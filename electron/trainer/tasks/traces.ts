// Each task's graph around the model. This needs no TensorFlow and no data, so the service can size a run before launch.
import { InputError } from '#shared/errors'
import { takesImages, takesSignals } from '#shared/experiment/applies'
import { describeShape } from '#shared/format'
import { axesOf } from '#shared/samples/dataset'
import type { TaskName } from '#shared/tasks/index'
import { trace, type Trace } from '../engine/ir'
import { input, named, ShapeError } from '../engine/ops'
import type { OwnCode } from '../own/own-code'
import { adaptGraph } from './adapt/graph'
import { autoencodeGraph } from './autoencode/graph'
import { classifyGraph } from './classify/graph'
import type { ModelSettings, Problem, TaskGraph } from './graph'
import { multilabelGraph } from './multilabel/graph'
import { regressGraph } from './regress/graph'
import { segmentGraph } from './segment/graph'
import { suggestGraph } from './suggest/graph'

export const taskGraphs: Record<TaskName, TaskGraph> = {
  classify: classifyGraph,
  autoencode: autoencodeGraph,
  adapt: adaptGraph,
  segment: segmentGraph,
  suggest: suggestGraph,
  regress: regressGraph,
  multilabel: multilabelGraph,
}

function traceWith(build: TaskGraph['build'], settings: ModelSettings, problem: Problem, own?: OwnCode): Trace {
  const { name } = settings.model
  if (problem.image ? takesSignals(settings) : takesImages(settings)) {
    throw new InputError(
      `${name} takes ${problem.image ? 'signals, and this dataset has images' : 'images or spectra'}. Choose another model.`,
    )
  }
  try {
    const signal = named('input', input('signal', axesOf(problem)))
    return trace(build(settings, signal, problem, own), settings.warmStart?.freeze)
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error
    throw new InputError(
      `Samples with ${describeShape(problem)} are too small for ${name}: its layers leave nothing of them. Choose another model.`,
      { cause: error },
    )
  }
}

/** Its inputs are `signal`, a `weight` for each sample or voxel and, where there is something to predict, a `target`. */
export const traceTask = (settings: ModelSettings, problem: Problem, own?: OwnCode): Trace =>
  traceWith(taskGraphs[settings.task].build, settings, problem, own)

/** Without what only training needs, so it is what is probed and exported. */
export function traceForUse(settings: ModelSettings, problem: Problem, own?: OwnCode): Trace {
  const { build, buildForUse = build } = taskGraphs[settings.task]
  return traceWith(buildForUse, settings, problem, own)
}
