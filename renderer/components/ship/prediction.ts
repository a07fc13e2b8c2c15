// What the dialog and the view for predicting share: their fields, and the call.
import { computed, shallowRef, watch, type ComputedRef, type Ref } from 'vue'
import { z } from 'zod'
import { InputError, messageOf, type Choice } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import { unquoted } from '#shared/paths'
import type { Prediction } from '#shared/runs/export'
import type { Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useDestination } from '../../composables/destination'
import { useAction, type Action } from '../../composables/useAction'
import { useQuery } from '../../composables/useQuery'
import { check } from '../choosing/reading'
import { useKept } from '../../composables/kept'
import type { KindView } from '../data/kind-view'
import { kindViewFor, kindViews } from '../data/kinds'
import { modelChoices, useModelChoice, type ModelChoice } from './model-choice'

const formSchema = z.object({
  /** The key of one of the `choices`. */
  model: z.string(),
  exported: z.string(),
  data: z.string(),
  /** The reading settings, as they were typed. */
  options: z.record(z.string(), z.unknown()),
  /** For predictions that are files: where they go, and in which form. */
  folderName: z.string(),
  probabilities: z.boolean(),
})

interface Outcome {
  prediction: Prediction
  /** Of the data, which the field may no longer name. */
  path: string
}

/** The Predict view's, which outlasts a visit to another view, since it may not have been saved. */
export const lastOutcome = shallowRef<Outcome>()

export interface Predicting extends Omit<Action, 'perform'> {
  form: Ref<z.output<typeof formSchema>>
  /** Empty without a run. */
  choices: ModelChoice[]
  chosen: Ref<string>
  /** The folder that predicted files go into. */
  parent: Ref<string>
  trained: ComputedRef<Pick<Settings, 'task' | 'data'> | undefined>
  kind: ComputedRef<KindView>
  /** What the user could pick to mend the error. */
  question: Ref<Choice | undefined>
  isReady: ComputedRef<boolean>
  prediction: ComputedRef<Prediction | undefined>
  predict: () => Promise<void>
}

interface Options {
  run?: Run
  exported?: string
  outcome?: Ref<Outcome | undefined>
}

/** With a run's models or, without one, with an exported folder. */
export function usePrediction({ run, exported, outcome = shallowRef() }: Options): Predicting {
  const choices = run ? modelChoices(run) : []
  const destination = useDestination()
  const form = useKept(`predict-${run?.id ?? 'export'}`, formSchema, () => ({
    model: '',
    exported: '',
    data: '',
    options: {},
    folderName: `${run?.id ?? 'model'}-predictions`,
    probabilities: false,
  }))
  if (exported !== undefined) form.value.exported = exported
  const chosen = useModelChoice(form, choices)
  const model = computed(() => run?.id ?? unquoted(form.value.exported))
  const ofFolder = useQuery(() => (run || !model.value ? null : { model: model.value }), api.describeModel, {
    debounceMs: 200,
  })
  const trained = computed(() => run?.settings ?? ofFolder.value.value)
  const kind = computed(() => (trained.value ? kindViewFor(trained.value) : kindViews.signals))
  const checked = computed(() => check({ ...form.value.options, path: form.value.data }))
  const prediction = computed(() => outcome.value?.prediction)
  const question = shallowRef<Choice>()
  const { perform, ...action } = useAction((fault) => {
    question.value = fault instanceof InputError ? fault.choice : undefined
    return messageOf(fault)
  })
  watch(form, action.clearError, { deep: true, flush: 'sync' })
  const isFilledIn = computed(() => model.value !== '' && unquoted(form.value.data) !== '' && checked.value.isValid)
  // Until the model is known, so is not whether it writes files.
  const isReady = computed(() => isFilledIn.value && !action.isBusy.value && !ofFolder.isPending.value)

  const predict = (): Promise<void> =>
    perform(async (following) => {
      outcome.value = undefined
      const { folderName, probabilities } = form.value
      const { member } = choices.find(({ key }) => key === chosen.value) ?? {}
      const request = { model: model.value, ...member, data: checked.value.source }
      const made = await (kind.value.predictsFiles
        ? destination.writeAs(folderName.trim(), (path) => api.predict({ ...request, path, probabilities }, following))
        : api.predict({ ...request, draw: true }, following))
      outcome.value = made && { prediction: made, path: unquoted(request.data.path) }
    })
  const parent = destination.folder
  return { ...action, form, choices, chosen, parent, trained, kind, question, isReady, prediction, predict }
}
