<script setup lang="ts">
import type { Standing } from '#shared/scores/compare/comparison'
import { formatCount } from '#shared/format'
import RunName from './RunName.vue'
import type { TableRow } from './score-rows'

const MOST_ROWS = 500

defineProps<{
  title: string
  runs: readonly Standing[]
  rows: readonly TableRow[]
  empty: string
  colourOf: (id: string) => string
}>()
</script>

<template>
  <section class="card scrolls" tabindex="0">
    <h3>{{ title }}</h3>
    <table v-if="rows.length > 0" :aria-label="title">
      <thead>
        <tr>
          <td />
          <th v-for="run in runs" :key="run.id" class="clipped"><RunName :run="run" :colour="colourOf(run.id)" /></th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="row in rows.slice(0, MOST_ROWS)" :key="row.title">
          <th scope="row" class="clipped" :title="row.title">{{ row.title }}</th>
          <td v-for="({ text, note }, index) in row.cells" :key="index" class="clipped" :title="text">
            {{ text }} <span class="hint">{{ note }}</span>
          </td>
        </tr>
      </tbody>
    </table>
    <p v-else class="muted">{{ empty }}</p>
    <p v-if="rows.length > MOST_ROWS" class="hint">
      These are the first {{ MOST_ROWS }} of {{ formatCount(rows.length) }}. A report has them all.
    </p>
  </section>
</template>

<style scoped>
section {
  max-height: 460px;
}
.clipped {
  max-width: 220px;
}
</style>
