<script setup lang="ts">
// Offers back the draft that a clone, a file, other data or Clear took the place of.
import { computed } from 'vue'
import { valueAt, valueToText } from '#shared/experiment/settings'
import { lastPartOf } from '#shared/paths'
import { undoReplacing } from '../../composables/draft'
import { forgetReplaced, replaced } from '../../composables/drafts/store'

const emit = defineEmits<{ done: [] }>()
const path = computed(() => valueToText(valueAt(replaced.value?.settings, 'data.path')))
const name = computed(() => lastPartOf(path.value))

function close(act: () => void): void {
  act()
  emit('done')
}
</script>

<template>
  <div v-if="replaced" class="row replaced" role="status">
    <p class="grow clipped" :title="path">Your earlier draft{{ name ? ` for ${name}` : '' }} was set aside.</p>
    <button type="button" @click="close(undoReplacing)">Undo</button>
    <button type="button" @click="close(forgetReplaced)">Discard it</button>
  </div>
</template>

<style scoped>
.replaced {
  padding: 6px 8px 6px 16px;
  border-radius: 8px;
  background: var(--sunken);
}
</style>
