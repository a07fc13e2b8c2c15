<script setup lang="ts">
// What can be done with the same folds instead of one run.
import { ref } from 'vue'
import { listOf } from '#shared/report/words'
import type { Plan } from '#shared/runs/run'
import { draft } from '../../composables/draft'
import WindowsDialog from '../samples/WindowsDialog.vue'

defineProps<{ plan?: Plan; canStart: boolean }>()
defineEmits<{ tryAll: [models: readonly string[]] }>()
const isWriting = ref(false)
</script>

<template>
  <div class="ways">
    <template v-if="plan && plan.contenders.length > 1">
      <button
        type="button"
        :disabled="!canStart"
        aria-describedby="contenders"
        @click="$emit('tryAll', plan.contenders)"
      >
        Try them all
      </button>
      <p id="contenders" class="hint">Runs {{ listOf(plan.contenders) }} on the same folds, and then compares them.</p>
    </template>
    <button type="button" :disabled="!canStart" aria-describedby="own-code" @click="isWriting = true">
      Write folds and samples…
    </button>
    <p id="own-code" class="hint">Saves them as files for a script of your own. Nothing is trained.</p>
  </div>
  <WindowsDialog v-if="isWriting && plan" :experiment="draft" :plan="plan" @close="isWriting = false" />
</template>

<style scoped>
.ways {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  align-items: center;
  gap: 10px 14px;
}
</style>
