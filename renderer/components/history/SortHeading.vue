<script setup lang="ts">
/** `isDescending` is only given for the column that the list is sorted by. */
const { isDescending = undefined } = defineProps<{ isDescending?: boolean }>()
const emit = defineEmits<{ sort: [] }>()
const DIRECTIONS = new Map<boolean | undefined, 'descending' | 'ascending'>([
  [true, 'descending'],
  [false, 'ascending'],
])
</script>

<template>
  <th scope="col" :aria-sort="DIRECTIONS.get(isDescending)">
    <button type="button" class="plain" @click="emit('sort')"><slot /></button>
  </th>
</template>

<style scoped>
th[aria-sort] {
  color: var(--text);
}
th[aria-sort='ascending']::after {
  content: ' ↑' / '';
}
th[aria-sort='descending']::after {
  content: ' ↓' / '';
}
</style>
