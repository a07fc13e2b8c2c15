<script setup lang="ts">
import { computed } from 'vue'
import { shortenerFor } from '#shared/names'
import { fieldFor, formatValue, MOST_AT_ONCE, type Field, type ListedRun } from '#shared/runs/history'
import { columnsFor, isLowerBetter, type Column } from '../../composables/history'
import type { RunListing } from './listing'
import LiveTable from './LiveTable.vue'
import RunRow from './RunRow.vue'
import SortHeading from './SortHeading.vue'
import type { Ticks } from './ticks'

const NAME: Column = { key: 'name', title: 'Name', field: fieldFor('name') }
const CELL_ROOM = 18
const STEPS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 }

const { runs, columns, listing, ticks } = defineProps<{
  runs: readonly ListedRun[]
  columns: readonly Column[]
  listing: RunListing
  ticks: Ticks
  asked: string
}>()

const shownColumns = computed(() => columnsFor(columns, runs))
const shorteners = computed(() => {
  const shortenerOf = (key: string): ((text: string) => string) =>
    shortenerFor(
      runs.map((run) => formatValue(run, key)),
      CELL_ROOM,
    )
  return Object.fromEntries(
    columns.filter(({ field }) => field?.type === 'text').map(({ key }) => [key, shortenerOf(key)]),
  )
})

const isRanked = ({ type }: Field): boolean => type === 'number' || type === 'date'
const sortBy = (field: Field): void => listing.sortBy(field.key, isRanked(field) && !isLowerBetter(field, runs))

const idsOf = (rows: readonly ListedRun[]): string[] => rows.map(({ id }) => id)
const areAllTicked = (rows: readonly ListedRun[]): boolean => idsOf(rows).every(ticks.has)

/** The arrows go from box to box, and with Shift they tick both. */
function step(event: KeyboardEvent, rows: readonly ListedRun[], place: number): void {
  const to = place + (STEPS[event.key] ?? NaN)
  if (!(to in rows)) return
  event.preventDefault()
  if (event.shiftKey) ticks.set([rows[place].id, rows[to].id], true)
  const body = (event.target as HTMLElement).closest('tbody')
  body?.querySelectorAll<HTMLElement>('[type=checkbox]')[to].focus()
}
</script>

<template>
  <LiveTable v-slot="{ rows, nameOf }" :rows="runs" :asked="asked" label="Runs">
    <thead>
      <tr>
        <td colspan="2">
          <input
            type="checkbox"
            aria-label="Tick every run on this page"
            :checked="areAllTicked(rows)"
            :indeterminate="!areAllTicked(rows) && idsOf(rows).some(ticks.has)"
            @click="ticks.set(idsOf(rows), !areAllTicked(rows))"
          />
        </td>
        <template v-for="{ key, title, field } in [NAME, ...shownColumns]" :key="key">
          <SortHeading
            v-if="field"
            :class="{ number: isRanked(field) }"
            :is-descending="field.key === listing.sort ? listing.descending : undefined"
            @sort="sortBy(field)"
            >{{ title }}</SortHeading
          >
          <th v-else scope="col">{{ title }}</th>
        </template>
      </tr>
    </thead>
    <tbody>
      <RunRow
        v-for="(run, place) in rows"
        :key="run.id"
        :class="{ ticked: ticks.has(run.id) }"
        :run="run"
        :name="nameOf(run.id)"
        :columns="shownColumns"
        :shorteners="shorteners"
      >
        <input
          type="checkbox"
          :aria-label="`Select ${nameOf(run.id)}`"
          :checked="ticks.has(run.id)"
          :disabled="ticks.ids.length >= MOST_AT_ONCE && !ticks.has(run.id)"
          @click="ticks.toggle(run.id, $event.shiftKey ? idsOf(rows) : undefined)"
          @keydown="step($event, rows, place)"
        />
      </RunRow>
    </tbody>
  </LiveTable>
</template>

<style scoped>
.ticked {
  background: color-mix(in srgb, var(--accent) 5%, transparent);
}
input {
  vertical-align: middle;
}
</style>
