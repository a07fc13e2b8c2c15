<script setup lang="ts">
import { computed } from 'vue'
import { plural } from '#shared/format'
import type { RunSummary } from '#shared/runs/run'
import { scoreFor, type Column } from '../../composables/history'
import LeakMark from '../base/LeakMark.vue'

const { run, column } = defineProps<{ run: RunSummary; column: Column }>()
const shown = computed(() => scoreFor(run, column))
</script>

<template>
  <td
    class="number"
    :class="{ muted: run.status !== 'finished' }"
    :title="`Over ${plural(run.finishedFolds, 'finished fold')}`"
  >
    <LeakMark v-if="run.finishedFolds > 0" :leaks="run.leaks" />{{ shown.score }}
    <p v-if="shown.note" class="hint">{{ shown.note }}</p>
  </td>
</template>
