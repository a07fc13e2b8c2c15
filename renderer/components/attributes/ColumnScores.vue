<script setup lang="ts">
import { computed } from 'vue'
import type { ColumnScores } from '#shared/attributes/scores'
import { columnTable } from '#shared/attributes/table'
import { shortenerFor } from '#shared/names'
import type { Scoring } from '#shared/scores/metrics'
import { useAddressText } from '../../composables/address'
import NoticeBox from '../base/NoticeBox.vue'

/** There is at least one column. */
const { settings, columns } = defineProps<{ settings: Scoring; columns: readonly ColumnScores[] }>()
const chosen = useAddressText('column')
const column = computed(
  () => columns.find(({ name }) => name === chosen.value) ?? columns.find((own) => own.predictsLabel) ?? columns[0],
)
const table = computed(() => columnTable(settings, column.value))
const short = computed(() =>
  shortenerFor(
    table.value.rows.map(([value]) => value),
    34,
  ),
)
</script>

<template>
  <section class="card stack" aria-label="Scores by column">
    <div class="row">
      <h3 class="grow">By {{ column.name }}</h3>
      <label v-if="columns.length > 1" class="row hint"
        >Column
        <select :value="column.name" @change="chosen = ($event.target as HTMLSelectElement).value">
          <option v-for="{ name, predictsLabel } in columns" :key="name" :value="name">
            {{ name }}{{ predictsLabel ? ' (predicts the label)' : '' }}
          </option>
        </select></label
      >
    </div>
    <NoticeBox v-if="column.predictsLabel" kind="warning">{{ column.predictsLabel.statement }}</NoticeBox>
    <div class="scrolls" tabindex="0" role="group" :aria-label="`Values of ${column.name}`">
      <table :aria-label="`Scores by ${column.name}`">
        <thead>
          <tr>
            <th v-for="(title, place) in table.header" :key="place" :class="{ number: place > 0 }">{{ title }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="[value, ...cells] in table.rows" :key="value">
            <th scope="row" class="clipped value" :title="value">{{ short(value) }}</th>
            <td v-for="(cell, place) in cells" :key="place" class="number">{{ cell }}</td>
          </tr>
        </tbody>
      </table>
    </div>
    <p class="hint">{{ table.note }}</p>
  </section>
</template>

<style scoped>
.scrolls {
  max-height: 400px;
}
.value {
  max-width: 260px;
}
select {
  width: auto;
  max-width: 260px;
}
</style>
