<script setup lang="ts">
import { computed } from 'vue'
import type { Standing } from '#shared/scores/compare/comparison'
import { formatCount } from '#shared/format'
import { shortenerFor, shortNamesById } from '#shared/names'
import RunName from './RunName.vue'
import type { TableRow } from './score-rows'

const MOST_ROWS = 500
const ROOM = 30

const { runs, rows } = defineProps<{
  title: string
  runs: readonly Standing[]
  rows: readonly TableRow[]
  empty: string
  colourOf: (id: string) => string
}>()

const nameOf = computed(() => shortNamesById(runs, ROOM))
const shown = computed(() => {
  const first = rows.slice(0, MOST_ROWS)
  const shortTitle = shortenerFor(
    first.map(({ title }) => title),
    ROOM,
  )
  return first.map(({ title, cells }) => {
    const shortText = shortenerFor(
      cells.map(({ text }) => text),
      ROOM,
    )
    return { title, short: shortTitle(title), cells: cells.map((cell) => ({ ...cell, short: shortText(cell.text) })) }
  })
})
</script>

<template>
  <section class="card scrolls" tabindex="0">
    <h3>{{ title }}</h3>
    <table v-if="rows.length > 0" :aria-label="title">
      <thead>
        <tr>
          <td />
          <th v-for="run in runs" :key="run.id">
            <RunName :run="run" :short="nameOf(run.id)" :colour="colourOf(run.id)" />
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="row in shown" :key="row.title">
          <th scope="row" class="nowrap" :title="row.title">{{ row.short }}</th>
          <td v-for="({ text, short, note }, index) in row.cells" :key="index" class="nowrap" :title="text">
            {{ short }} <span class="hint">{{ note }}</span>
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
</style>
