// What is said of alignment: beside a score, in the methods, and to whoever calls an export.
import { cite } from '../report/references'
import { alignmentIn, centres, fewestSamplesFor, needsShrinking, RIDGE, type Alignment } from './alignment'

const TITLES: Record<Alignment['method'], string> = {
  standardize: 'standardising',
  euclidean: 'Euclidean alignment',
  riemannian: 'Riemannian re-centring',
}

export const alignmentTitle = ({ method }: Alignment): string => TITLES[method]

/** For the end of a score's description: empty, or a space and a sentence. */
export function alignmentNote({ preprocess }: { preprocess: Parameters<typeof alignmentIn>[0] }): string {
  const alignment = alignmentIn(preprocess)
  if (!alignment) return ''
  return ` Each ${alignment.by} was aligned by ${alignmentTitle(alignment)}, which uses the held-out samples without their labels.`
}

/** A clause of the methods. */
export function alignmentMethod({ method, by, isPerFeature }: Alignment): string {
  const done = {
    standardize: `each ${isPerFeature ? 'feature' : 'channel'} was standardised within each ${by}`,
    euclidean: `each ${by}'s samples were whitened by their mean covariance (Euclidean alignment; ${cite('euclideanAlignment')})`,
    riemannian: `each ${by}'s samples were whitened by the Riemannian mean of their covariances (re-centring; ${cite('recentring')})`,
  }[method]
  return `${done}, which used the unlabelled data of held-out ${by}s too, later samples included`
}

/** The steps that an export's caller has to take, in order. `filtering` is the alignment's filter in words. */
export function alignmentSteps(
  alignment: Alignment,
  shape: Record<'channels' | 'length', number>,
  filtering: string | undefined,
): string[] {
  const { method, by, isPerFeature } = alignment
  const unit = isPerFeature ? 'feature' : 'channel'
  const ridge = `${RIDGE.toExponential()} of its mean variance added to its diagonal`
  const covariance = needsShrinking(shape) ? "shrunk by scikit-learn's oas" : `with ${ridge}`
  const scaling = {
    standardize: `divide each ${unit} by its root mean square over the batch`,
    euclidean: `take the batch's mean R of X Xᵀ / ${shape.length}, where X is a sample as channels by points, with ${ridge}, and replace each X by R^(-1/2) X`,
    riemannian: `take the covariance of each sample X that is not flat, as channels by points, ${covariance}, then their Riemannian mean G (pyRiemann's mean_riemann), and replace each X by G^(-1/2) X`,
  }[method]
  return [
    `gather a batch of one ${by}'s samples, at least ${fewestSamplesFor(alignment, shape)} and with a mix of labels like that in training, though the labels need not be known`,
    centres(alignment) && `subtract from each ${unit} its mean over the batch`,
    filtering && `apply ${filtering} to each sample`,
    scaling,
    `set any ${unit} that is constant through the batch to 0`,
  ].filter((step) => typeof step === 'string')
}
