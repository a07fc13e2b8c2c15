<script setup lang="ts">
/** The columns from here on are numbers. A check that failed has none, and its reason takes their place. */
const FIRST_NUMBER = 3

defineProps<{ label: string; columns: readonly string[]; rows: readonly string[][] }>()
</script>

<template>
  <div v-if="rows.length > 0" class="scrolls" role="group" tabindex="0" :aria-label="label">
    <table :aria-label="label">
      <thead>
        <tr>
          <th v-for="(title, column) in columns" :key="title" :class="{ number: column >= FIRST_NUMBER }">
            {{ title }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(cells, row) in rows" :key="row">
          <td
            v-for="(cell, column) in cells"
            :key="column"
            :class="{ number: column >= FIRST_NUMBER }"
            :colspan="column === cells.length - 1 ? columns.length - column : 1"
          >
            {{ cell }}
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>
