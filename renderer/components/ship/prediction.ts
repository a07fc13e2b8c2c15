// What the dialog and the view for predicting share: their fields, and the call.
import { computed, reactive, ref, shallowRef, type ComputedRef, type Ref } from 'vue'
import { parseExperiment } from '#shared/experiment/parse'
import { settingFor, valueFromText } from '#shared/experiment/settings'
import type { Prediction } from '#shared/runs/export'
import type { Run } from '#shared/runs/run'
import type { TaskName } from '#shared/tasks/index'
import { api } from '../../api/connection'
import { useDestination } from '../../composables/destination'
import { useAction, type Action } from '../../composables/useAction'
import { useQuery } from '../../composables/useQuery'
import type { KindView } from '../data/kind-view'
import { kindViewFor, kindViews } from '../data/kinds'
import { modelChoices, type ModelChoice } from './model-choice'

export interface PredictForm {
  /** A place among the `choices`. */
  chosen: number
  exported: string
  data: string
  /** The reading options, as they were typed. */
  options: Partial<Record<string, string>>
  /** For predictions that are files: where they go, and in which form. */
  parent: string
  folderName: string
  probabilities: boolean
}

export interface Predicting extends Omit<Action, 'perform'> {
  form: PredictForm
  /** Empty without a run. */
  choices: ModelChoice[]
  task: ComputedRef<TaskName | undefined>
  kind: ComputedRef<KindView>
  isReady: ComputedRef<boolean>
  prediction: Ref<Prediction | undefined>
  predict: () => Promise<void>
}

/** With a run's models or, without one, with an exported folder. */
export function usePrediction(run?: Run, exported = ''): Predicting {
  const choices = run ? modelChoices(run) : []
  const destination = useDestination()
  const form = reactive({
    chosen: 0,
    exported,
    data: '',
    options: ref<PredictForm['options']>({}),
    parent: destination.folder,
    folderName: `${run?.id ?? 'model'}-predictions`,
    probabilities: false,
  })
  const model = computed(() => run?.id ?? form.exported.trim())
  const taskOfFolder = useQuery(() => (run || !model.value ? null : { model: model.value }), api.readModelTask, {
    debounceMs: 200,
  })
  const task = computed(() => run?.settings.task ?? taskOfFolder.value.value)
  const kind = computed(() => (task.value ? kindViewFor({ task: task.value }) : kindViews.signals))
  const prediction = shallowRef<Prediction>()
  const { perform, ...action } = useAction()
  const isReady = computed(() => !action.isBusy.value && model.value !== '' && form.data.trim() !== '')

  const predict = (): Promise<void> =>
    perform(async (following) => {
      prediction.value = undefined
      const given = kind.value.optionsOfNewData.map(
        (name) => [name, valueFromText(settingFor(`data.${name}`).kind, form.options[name] ?? '')] as const,
      )
      const request = {
        model: model.value,
        ...choices.at(form.chosen)?.member,
        data: parseExperiment({ data: { path: form.data.trim(), ...Object.fromEntries(given) } }).data,
      }
      prediction.value = await (kind.value.predictsFiles
        ? destination.writeAs(form.folderName.trim(), (path) =>
            api.predict({ ...request, path, probabilities: form.probabilities }, following),
          )
        : api.predict({ ...request, draw: true }, following))
    })
  return { ...action, form, choices, task, kind, isReady, prediction, predict }
}
