import type { Component } from 'vue'
import type { DatasetInfo } from '#shared/samples/dataset'

/** Some of the form's options for reading data, folded away under one title. */
export interface ReadingSection {
  title: string
  keys: string[]
}

export interface KindView {
  /** It is given `dataset` and, if the kind has plots, how many to draw as `plots`. */
  preview: Component
  /** Over the bars of its `classes`, where they mean something. */
  balanceTitle?: string
  /** While the data cannot be read, this in its path or in the fault marks it as of this kind. */
  marks?(path: string, fault: string): boolean
  /** `dataset` is known once it has been read. A key is asked if it has a value, or a fault names it. */
  readingSections(path: string, isAsked: (key: string) => boolean, dataset?: DatasetInfo): ReadingSection[]
  /** The reading options that new data may need, to be predicted. */
  optionsOfNewData: string[]
  /** Predictions are a folder of files, besides the CSV. */
  predictsFiles?: boolean
  /** The setting that the form offers first, to say how long to train. */
  trainingLimit: string
  /** What a layer is probed with, for a kind without plots. */
  probed?: string
}

export const dataKeysIn = (options: object): string[] => Object.keys(options).map((name) => `data.${name}`)
