<script setup lang="ts">
import { useTemplateRef } from 'vue'
import { discardYaml, yaml, yamlFault } from '../../composables/drafts/yaml'
import { isSweep } from '../../composables/sweep-draft'
import NoticeBox from '../base/NoticeBox.vue'

const area = useTemplateRef<HTMLElement>('area')

function discard(): void {
  discardYaml()
  area.value?.focus()
}
</script>

<template>
  <div class="stack" data-setting="yaml">
    <textarea
      ref="area"
      v-model="yaml"
      rows="12"
      aria-label="Settings as YAML"
      spellcheck="false"
      :aria-invalid="yamlFault !== null"
      :aria-describedby="yamlFault ? 'yaml-fault yaml-hint' : 'yaml-hint'"
    />
    <NoticeBox v-if="yamlFault" kind="error">
      <div class="row">
        <span id="yaml-fault" class="grow">{{ yamlFault }}</span>
        <button type="button" @click="discard">Discard this text</button>
      </div>
    </NoticeBox>
    <p id="yaml-hint" class="hint">
      <template v-if="yamlFault"
        >The form has the last settings that could be read. Once mended, this text replaces them.</template
      >
      <template v-else>
        These are the same settings as in the form. Saved as a file, they run with
        <code>foldwise {{ isSweep ? 'sweep' : 'train' }} FILE</code>.
      </template>
    </p>
  </div>
</template>

<style scoped>
textarea {
  font: var(--small) / 1.6 var(--mono);
}
</style>
