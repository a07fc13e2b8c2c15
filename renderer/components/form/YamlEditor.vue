<script setup lang="ts">
import { onUnmounted, ref, watch } from 'vue'
import { messageOf } from '#shared/errors'
import { parseExperiment } from '#shared/experiment/parse'
import { readDraft, toYaml } from '#shared/experiment/yaml'
import { parseSweep } from '#shared/sweep/trials'
import { draft } from '../../composables/draft'

/** Why the text is not an experiment, if it is not. */
const fault = defineModel<string | null>('fault', { required: true })
const text = ref(toYaml(draft.value))
let own = draft.value

watch(draft, (next) => {
  if (next !== own) {
    text.value = toYaml(next)
    fault.value = null
  }
})
onUnmounted(() => (fault.value = null))

function read(): void {
  try {
    const file = readDraft(text.value, 'YAML')
    if (file.draft.sweep === undefined) parseExperiment(file.draft, file.locate)
    else parseSweep(file.draft, file.locate)
    draft.value = own = file.draft
    fault.value = null
  } catch (error) {
    fault.value = messageOf(error)
  }
}
</script>

<template>
  <textarea
    v-model="text"
    rows="14"
    aria-label="Settings as YAML"
    spellcheck="false"
    :aria-invalid="fault !== null"
    @input="read"
  />
  <p class="hint">
    The same settings as the form. Saved as a file, they run with
    <code>{{ draft.sweep === undefined ? 'train' : 'sweep' }} FILE</code>.
  </p>
</template>

<style scoped>
textarea {
  font: var(--small) / 1.6 var(--mono);
}
</style>
