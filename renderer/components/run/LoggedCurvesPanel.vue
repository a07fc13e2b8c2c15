<script setup lang="ts">
import { computed } from 'vue'
import { plural } from '#shared/format'
import type { LogsRun } from '#shared/runs/run'
import { useAddressIndex, useAddressText } from '../../composables/address'
import ListPager from '../base/ListPager.vue'
import SeriesCharts from './SeriesCharts.vue'

const PAGE = 12

const { run } = defineProps<{ run: LogsRun }>()
const search = useAddressText('find')
const page = useAddressIndex('page', 0)
const matching = computed(() =>
  run.series.filter(({ name }) => name.toLowerCase().includes(search.value.trim().toLowerCase())),
)
const charts = computed(() =>
  matching.value.slice(page.value * PAGE, (page.value + 1) * PAGE).map(({ name }) => ({ series: name, title: name })),
)
</script>

<template>
  <input
    v-if="run.series.length > PAGE"
    v-model="search"
    type="search"
    aria-label="Find a curve"
    :placeholder="`Find among ${plural(run.series.length, 'curve')}…`"
    @input="page = 0"
  />
  <SeriesCharts v-if="charts.length > 0" :run="run" :charts="charts" />
  <ListPager v-model="page" :total="matching.length" :size="PAGE" label="Pages of curves" />
  <p class="hint">
    <template v-if="matching.length === 0">No curve has that in its name. </template>
    These curves are another program's. Where its steps go back, a new stretch begins in a new colour.
  </p>
</template>
