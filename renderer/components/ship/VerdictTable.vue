<script setup lang="ts">
import { computed } from 'vue'
import { csvLine } from '#shared/csv'
import { formatCount } from '#shared/format'
import { shortenerFor } from '#shared/names'
import { formatCell, summariseVerdicts } from '#shared/prediction/text'
import { verdictTable, type Verdicts } from '#shared/prediction/verdicts'
import { saveAs } from '../../composables/display'

const MOST = { rows: 500, columns: 16 }

const { bySubject } = defineProps<{ bySubject: Verdicts }>()
const table = computed(() => verdictTable(bySubject))
const header = computed(() => table.value[0].slice(0, MOST.columns).map(String))
const rows = computed(() => table.value.slice(1, 1 + MOST.rows).map((cells) => cells.slice(0, MOST.columns)))
const short = computed(() =>
  shortenerFor(
    rows.value.map(([name]) => String(name)),
    34,
  ),
)
const isNumeric = computed(() =>
  header.value.map((_, column) => rows.value.some((cells) => typeof cells[column] === 'number')),
)

const titleOf = (name: string): string =>
  name.startsWith('p_') ? `P(${name.slice(2)})` : name[0].toUpperCase() + name.slice(1).replace('_', ' ')
const isWrong = (row: number): boolean => {
  const { predicted, truth } = bySubject.verdicts[row]
  return typeof truth === 'string' && truth !== predicted
}
</script>

<template>
  <section class="card stack" aria-label="Verdicts">
    <div class="row">
      <div class="grow">
        <h3>By {{ bySubject.unit }}</h3>
        <p class="muted">{{ summariseVerdicts(bySubject) }}</p>
      </div>
      <button type="button" @click="saveAs('verdicts.csv', table.map(csvLine).join(''))">Save verdicts</button>
    </div>
    <div class="scrolls rows" tabindex="0">
      <table :aria-label="`Verdict for each ${bySubject.unit}`">
        <thead>
          <tr>
            <th v-for="(name, column) in header" :key="column" :class="{ number: isNumeric[column] }">
              {{ titleOf(name) }}
            </th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="([name, ...cells], row) in rows" :key="row">
            <th scope="row" class="clipped name" :title="String(name)">{{ short(String(name)) }}</th>
            <td
              v-for="(cell, column) in cells"
              :key="column"
              :class="{ number: isNumeric[column + 1], verdict: header[column + 1] === 'predicted' }"
            >
              {{ formatCell(cell) }}
              <span v-if="header[column + 1] === 'truth' && isWrong(row)" class="tag wrong">differs</span>
            </td>
          </tr>
        </tbody>
      </table>
    </div>
    <p v-if="bySubject.count > MOST.rows" class="hint">
      The first {{ formatCount(MOST.rows) }} are shown, and all are saved.
    </p>
  </section>
</template>

<style scoped>
.rows {
  max-height: 300px;
}
.name {
  max-width: 260px;
}
.verdict {
  font-weight: 600;
}
.number + :not(.number) {
  padding-left: 28px;
}
.wrong {
  color: var(--bad);
}
</style>
