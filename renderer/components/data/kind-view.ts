import type { Component } from 'vue'
import { plural } from '#shared/format'
import type { DatasetInfo, ReadOption } from '#shared/samples/dataset'
import { subjectNoun } from '#shared/samples/nouns'

export interface KindView {
  /** It is given `dataset` and, if the kind has plots, how many to draw as `plots`. Its slot takes the description. */
  preview: Component
  /** What was understood, in one sentence. */
  describe(dataset: DatasetInfo): string
  /** Over the bars of its `classes`, where they mean something. */
  balanceTitle?: string
  /** The reading options that new data may need, to be predicted. */
  optionsOfNewData: ReadOption[]
  /** Predictions are a folder of files, besides the CSV. */
  predictsFiles?: boolean
  /** The setting that the form offers first, to say how long to train. */
  trainingLimit: string
  /** What a layer is probed with, for a kind without plots. */
  probed?: string
}

/** " from 10 subjects". Where none are named, files stand in for them, unless each sample is a file. */
export function sourcesOf(dataset: DatasetInfo, noun = subjectNoun(dataset)): string {
  const { samples, groups, areGroupsFiles } = dataset
  if (groups.length === 0 || (areGroupsFiles && groups.length === samples)) return ''
  return ` from ${plural(groups.length, noun)}`
}
