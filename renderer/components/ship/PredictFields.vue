<script setup lang="ts">
import { settingFor } from '#shared/experiment/settings'
import CallProgress from '../base/CallProgress.vue'
import NoticeBox from '../base/NoticeBox.vue'
import PathField from '../data/PathField.vue'
import type { Predicting } from './prediction'

const { predicting } = defineProps<{ predicting: Predicting }>()
const { form, choices, kind, isBusy, progress, error } = predicting
</script>

<template>
  <div class="pair">
    <label v-if="choices.length > 0" class="labelled"
      >Model<select v-model="form.chosen">
        <option v-for="({ title }, index) in choices" :key="index" :value="index">{{ title }}</option>
      </select></label
    >
    <PathField v-else v-model="form.exported" label="Exported folder" :kinds="['folder']" />
    <PathField v-model="form.data" label="Data" :kinds="['file', 'folder']" />
    <template v-if="kind.predictsFiles">
      <PathField v-model="form.parent" label="Save in the folder" :kinds="['folder']" />
      <label class="labelled">As a new folder named<input v-model="form.folderName" spellcheck="false" /></label>
      <label class="row"><input v-model="form.probabilities" type="checkbox" />Probabilities instead of masks</label>
    </template>
  </div>
  <details>
    <summary>Read it differently from the training data</summary>
    <div class="options">
      <label
        v-for="name in kind.optionsOfNewData"
        :key="name"
        class="labelled"
        :title="settingFor(`data.${name}`).description"
        >{{ settingFor(`data.${name}`).title }}<input v-model="form.options[name]" spellcheck="false"
      /></label>
    </div>
  </details>
  <CallProgress v-if="isBusy" :progress="progress" usual="Reading the data" />
  <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
</template>

<style scoped>
.pair {
  align-items: start;
}
.options {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(160px, 1fr));
  gap: 8px;
  margin-top: 10px;
}
</style>
