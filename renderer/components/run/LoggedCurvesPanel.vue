<script setup lang="ts">
import { computed, ref } from 'vue'
import { plural } from '#shared/format'
import type { LogsRun } from '#shared/runs/run'
import SeriesCharts from './SeriesCharts.vue'

const MOST_DRAWN = 12

const { run } = defineProps<{ run: LogsRun }>()
const search = ref('')
const matching = computed(() =>
  run.series.filter(({ name }) => name.toLowerCase().includes(search.value.trim().toLowerCase())),
)
const charts = computed(() => matching.value.slice(0, MOST_DRAWN).map(({ name }) => ({ series: name, title: name })))
</script>

<template>
  <input
    v-if="run.series.length > MOST_DRAWN"
    v-model="search"
    type="search"
    aria-label="Find a curve"
    :placeholder="`Find among ${plural(run.series.length, 'curve')}…`"
  />
  <SeriesCharts v-if="charts.length > 0" :run="run" :charts="charts" />
  <p class="hint">
    <template v-if="matching.length === 0">No curve has that in its name. </template>
    <template v-else-if="matching.length > MOST_DRAWN"
      >{{ plural(matching.length - MOST_DRAWN, 'more curve') }} can be found by name.
    </template>
    These curves are another program's. Where its steps go back, a new stretch begins in a new colour.
  </p>
</template>
