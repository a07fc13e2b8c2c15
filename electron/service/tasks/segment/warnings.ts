// What the user should know of a segmentation before launch.
import type { Experiment, Settings } from '#shared/experiment/schema'
import { listSome, plural } from '#shared/format'
import type { Warning } from '#shared/samples/dataset'
import { describeWorkingSpacing, hasOtherSpacing, isFlat, nounsFor, segmentationOf } from '#shared/samples/volumes'
import type { Case } from '../../../datasets/volumes/cases'
import type { OpenDataset } from '../../data/open-data'

const SEVERAL_LABELS = 10

export function* warningsFor(
  asked: Experiment,
  settings: Settings,
  data: OpenDataset,
  cases: readonly Case[],
  classes: readonly string[],
): Generator<Warning> {
  const plan = segmentationOf(settings)
  const { ignore, target } = plan
  const { whole, point } = nounsFor(isFlat(data.volumes))
  const odd = cases.filter((own) => hasOtherSpacing(own, plan))
  if (plan.unit !== 'pixels' && odd.length > 0) {
    const fate =
      plan.voxelSizes === 'keep'
        ? 'and are not resampled, so the model sees them at another scale'
        : 'and are resampled to that for the model'
    const message = `${plural(odd.length, `${whole} has`, `${whole}s have`)} ${point}s of another size than ${describeWorkingSpacing(plan)}, ${fate}: ${listSome(odd.map(({ name }) => name))}.`
    yield { code: 'voxel-sizes-differ', message }
  }
  if (plan.unit === 'pixels' && plan.spacing && !asked.segment?.spacing) {
    const message = `The images are large, so the model sees them with ${point}s of ${describeWorkingSpacing(plan)}. Scores and predictions keep the full size. For fine structures, set segment.spacing to [1].`
    yield { code: 'images-shrunk', message }
  }
  if (
    target === 'classes' &&
    ignore === undefined &&
    ['1', '255'].every((name) => classes.includes(name)) &&
    !classes.includes('254')
  ) {
    const message = `The value 255 is learnt as a class. If it marks ${point}s that were not annotated, as in Pascal VOC, set segment.ignore to 255.`
    yield { code: 'void-as-class', message }
  }
  if (asked.segment?.target === undefined && (target === 'foreground' || classes.length >= SEVERAL_LABELS)) {
    const message =
      target === 'foreground'
        ? 'The masks seem to number objects, so the model learns their foreground. Set segment.target to choose.'
        : `The masks' ${classes.length} values are taken as classes. If they number objects, set segment.target to foreground, boundaries or affinities.`
    yield { code: 'target-guessed', message }
  }
  if (
    ignore !== undefined &&
    data.volumes?.labels === 'classes' &&
    !data.classes.some(({ name }) => name === String(ignore))
  ) {
    yield { code: 'ignore-absent', message: `No ${point} has the value ${ignore} of segment.ignore.` }
  }
  if (settings.train.select === 'last' && asked.train.select !== 'last') {
    yield {
      code: 'too-few-to-validate',
      message: `There is no ${whole} to spare for an inner split, so the last weights are used.`,
    }
  }
  if (settings.split.by === 'none' && !settings.data.test && !asked.split.by) {
    yield {
      code: 'unscored',
      message: `One ${whole} cannot be cross-validated, since its patches would be on both sides. The model is trained and not scored. Give another as data.test.`,
    }
  }
}
