// What the window shows of a task, beyond what it can tell from the task's spec and metrics.
import type { Component } from 'vue'
import type { Api } from '#shared/api/contract'
import type { Settings } from '#shared/experiment/schema'
import type { TrainingFigure } from '#shared/runs/curves'
import type { ScoredRun } from '#shared/runs/run'
import type { MetricName } from '#shared/scores/metrics'

/** Every component here is given the prop `run`. */
export interface TaskView {
  /** Where some settings change its words. */
  variantFor?(settings: Partial<Pick<Settings, 'segment'>>): TaskView | undefined
  /** In the Results tab, once a fold is scored: after the table of scores, and before those by output and by group. */
  results?: Component
  /** Of a trained run, by their titles. They come after Curves. */
  tabs?: Record<string, Component>
  /** What the leading score means, in a plain sentence. `noun` is what it counts, in the singular. */
  meaningOf(
    answer: { metric: MetricName; score: number; noun: string },
    run: Pick<ScoredRun, 'settings' | 'classes'>,
  ): string
  /** The run that one of this task is to be held against. `title` is that of its button. */
  baseline?: { title: string; read: Api['readBaseline']; start: Api['startBaseline'] }
  /** The titles of what the trainer logs of its batches. The loss is always charted, by default as "Training loss". */
  trainingCurves?(settings: Settings): Partial<Record<TrainingFigure, string>>
  /** What follows "Validation loss" and the like in a chart's title, from its comma on. */
  validationNote?(metric: MetricName): string
  /** What follows "By class" and the like over the scores by output. By default, ", pooled". */
  outputsNote?: string
  /** For the Predict dialog: "a CSV of probabilities". */
  prediction: string
  /** What a new sweep begins by varying. By default, `model.name`. */
  firstVaried?: string
}
