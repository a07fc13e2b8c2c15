// The run being set up, as text.
import { computed } from 'vue'
import { InputError } from '#shared/errors'
import { parseExperiment } from '#shared/experiment/parse'
import type { Draft } from '#shared/experiment/settings'
import { readDraft, toYaml } from '#shared/experiment/yaml'
import { parseSweep } from '#shared/sweep/trials'
import { draft, edit, typedYaml } from './store'

export const checkDraft = (settings: Draft, locate: (key: string) => string): unknown =>
  settings.sweep === undefined ? parseExperiment(settings, locate) : parseSweep(settings, locate)

function read(text: string): { settings?: Draft; fault?: string } {
  try {
    const file = readDraft(text, 'YAML')
    checkDraft(file.draft, file.locate)
    return { settings: file.draft }
  } catch (error) {
    if (error instanceof InputError) return { fault: error.message }
    throw error
  }
}

/** The settings follow it whenever it is an experiment. */
export const yaml = computed({
  get: () => typedYaml.value ?? toYaml(draft.value),
  set: (text) => edit({ settings: read(text).settings ?? draft.value, yaml: text }),
})

/** Why the typed text is not an experiment, if it is not. */
export const yamlFault = computed(() => (typedYaml.value === undefined ? null : (read(typedYaml.value).fault ?? null)))

export const discardYaml = (): void => edit({ settings: draft.value })
