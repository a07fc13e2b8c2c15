<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import { formatCount } from '#shared/format'
import { MOST_AT_ONCE } from '#shared/runs/history'
import type { Ticks } from './ticks'

/** `shown` has the ids on this page, and `total` counts the runs on all pages. */
const { ticks, shown, total } = defineProps<{ ticks: Ticks; shown: readonly string[]; total: number }>()
const emit = defineEmits<{ show: []; all: [] }>()
const bar = useTemplateRef<HTMLElement>('bar')

const unseen = computed(() => ticks.ids.filter((id) => !shown.includes(id)).length)
const canTickAll = computed(
  () => total > shown.length && ticks.ids.length < Math.min(total, MOST_AT_ONCE) && shown.every(ticks.has),
)

/** Each button goes once it has been pressed, so the focus moves to the count. */
function act(work: () => void): void {
  bar.value?.focus()
  work()
}
</script>

<template>
  <div ref="bar" class="row bar" tabindex="-1">
    <span role="status">
      <template v-if="ticks.ids.length > 0">
        {{ formatCount(ticks.ids.length) }} ticked{{ unseen > 0 ? `, ${formatCount(unseen)} not shown here` : '' }}
      </template>
    </span>
    <template v-if="ticks.ids.length > 0">
      <button v-if="canTickAll" type="button" class="plain link" @click="act(() => emit('all'))">
        Tick {{ total > MOST_AT_ONCE ? `the first ${formatCount(MOST_AT_ONCE)}` : `all ${formatCount(total)}` }}
      </button>
      <button v-if="unseen > 0" type="button" class="plain link" @click="act(() => emit('show'))">
        Show only these
      </button>
      <button type="button" class="plain link" @click="act(() => ticks.set(ticks.ids, false))">Untick all</button>
    </template>
  </div>
</template>

<style scoped>
.bar {
  gap: 0 12px;
  outline: none;
}
</style>
