<script setup lang="ts">
import { computed } from 'vue'
import { valueAt } from '#shared/experiment/settings'
import { describeCard } from '#shared/api/system'
import { useCards } from '../../composables/cards'
import { change, draft } from '../../composables/draft'

const { usable } = defineProps<{ usable: number[] }>()
const cards = useCards()
const ticked = computed({
  get: () => [valueAt(draft.value, 'runtime.gpus') ?? usable].flat(),
  set: (now) =>
    change(
      'runtime.gpus',
      now.length === usable.length && usable.every((card) => now.includes(card)) ? undefined : now,
    ),
})
</script>

<template>
  <div role="group" aria-labelledby="cards-title" class="cards">
    <p id="cards-title">GPUs <span class="hint">Each fold gets a card in turn. With none, the CPU trains.</span></p>
    <label v-for="card in cards.filter(({ index }) => usable.includes(index))" :key="card.id" class="row"
      ><input v-model="ticked" type="checkbox" :value="card.index" />{{ card.index }}: {{ describeCard(card) }}</label
    >
  </div>
</template>

<style scoped>
.cards > p {
  font-weight: 500;
}
</style>
