<script setup lang="ts">
import { formatDuration } from '#shared/format'
import { describeRerun } from '#shared/runs/describe'
import type { ScoredRun } from '#shared/runs/run'
import { useAddressFlag } from '../../composables/address'
import FoldLanes from './FoldLanes.vue'
import { describeMeasuring } from './words'

defineProps<{ run: ScoredRun }>()
const isOpen = useAddressFlag('folds')
</script>

<template>
  <details :open="isOpen" @toggle="isOpen = ($event.target as HTMLDetailsElement).open">
    <summary class="hint">
      {{ describeMeasuring(run) }}
      <template v-if="run.kind === 'trained'">
        It took {{ formatDuration(run.seconds) }}. {{ run.rerunOf && describeRerun(run.rerunOf) }}
      </template>
      {{ ' ' }}<span class="show">{{ isOpen ? 'Hide' : 'Show' }} the {{ run.foldCount > 1 ? 'folds' : 'fold' }}</span>
    </summary>
    <FoldLanes v-if="isOpen" :run="run" />
  </details>
</template>

<style scoped>
summary {
  font-weight: 400;
}
[open] summary {
  margin-bottom: 8px;
}
.show {
  color: var(--accent);
  white-space: nowrap;
}
</style>
