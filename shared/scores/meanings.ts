import { mapValues } from '../arrays'
import { METRICS, type MetricName } from './metrics'

const DEFINITIONS: Record<MetricName, string> = {
  accuracy: 'The share of predictions that are right, which flatters a model when one class is much the commonest.',
  auc: 'The chance that a positive case is ranked above a negative one, where guessing gives 0.5.',
  balancedAccuracy: 'The share of each class that is recognised, averaged so that rare classes count equally.',
  sensitivity: 'The share of positive cases that are found.',
  specificity: 'The share of negative cases that are called negative.',
  ppv: 'The share of positive predictions that are right, which depends on how common the class is.',
  npv: 'The share of negative predictions that are right, which depends on how common the class is.',
  averagePrecision: 'Sums up how precise and how complete the detections are, which suits rare classes and objects.',
  precision: 'The share of the predictions of each class that are right, averaged over the classes.',
  recall: 'The share of each class that is found, averaged over the classes.',
  f1: 'The harmonic mean of precision and recall, averaged so that rare classes count equally.',
  kappa: "Cohen's agreement with the true labels, where 0 is chance and 1 is perfect.",
  mcc: 'The correlation between predicted and true classes, where 0 is chance and 1 is perfect.',
  brier: 'The mean squared error of the predicted probabilities.',
  rmse: "The root mean squared error, in the target's own units, in which large errors weigh most.",
  mae: "The average size of the error, in the target's own units.",
  r2: "The share of the target's variance that is explained, where always guessing the mean gives 0.",
  pearson: 'The correlation between predicted and true values, which overlooks errors of offset and scale.',
  mse: 'The mean squared difference between a sample and its reconstruction.',
  dice: 'The overlap of the predicted and true masks, as twice their intersection over their summed sizes.',
  iou: 'The overlap of the predicted and true masks, as their intersection over their union.',
  hausdorff95: 'The distance, in mm, within which 95% of each outline lies from the other.',
  hausdorff95Pixels: 'The distance, in pixels, within which 95% of each outline lies from the other.',
  randError: 'Measures how much the predicted objects are wrongly split or merged.',
  psnr: 'The peak signal-to-noise ratio of the predicted image against the true one, in decibels.',
  bitsPerToken: 'How surprised the model is by each word of held-out text, in bits.',
  perplexity: 'The number of equally likely words that the model is, in effect, choosing between.',
  mrr: 'The mean of 1 / rank of the true next turn among 20 candidates, where guessing gives 0.18.',
  loss: 'The error of the raw predictions, such as cross-entropy for classes, which punishes confident mistakes.',
}

/** What each metric measures and which way is better, for someone who has to choose one. */
export const METRIC_MEANINGS = mapValues(
  METRICS,
  ({ better }, name) => `${DEFINITIONS[name]} ${better === 'higher' ? 'Higher' : 'Lower'} is better.`,
)
