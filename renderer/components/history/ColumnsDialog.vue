<script setup lang="ts">
import { columnKeys, COLUMNS, MOST_COLUMNS, USUAL_COLUMNS } from '../../composables/history'
import ModalDialog from '../base/ModalDialog.vue'

const SECTIONS = { Run: 'The run', Score: 'Scores', Setting: 'Settings' }

const emit = defineEmits<{ close: [] }>()
</script>

<template>
  <ModalDialog title="Columns" wide @close="emit('close')">
    <section v-for="(title, section) in SECTIONS" :key="section">
      <h3 class="muted">{{ title }}</h3>
      <div class="choices">
        <label
          v-for="{ key, title: name } in COLUMNS.filter(({ field }) => (field?.section ?? 'Run') === section)"
          :key="key"
          class="clipped"
        >
          <input
            v-model="columnKeys"
            type="checkbox"
            :value="key"
            :disabled="columnKeys.length >= MOST_COLUMNS && !columnKeys.includes(key)"
          />
          {{ name }}
        </label>
      </div>
    </section>
    <p>
      <button type="button" class="plain link" @click="columnKeys = USUAL_COLUMNS">Back to the usual columns</button>
    </p>
  </ModalDialog>
</template>

<style scoped>
.choices {
  display: grid;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  gap: 1px 8px;
}
input {
  vertical-align: -2px;
}
</style>
