<script setup lang="ts">
import { nameAt, type Axis } from './values'

const { axis } = defineProps<{ axis: Axis; pages: readonly number[][] }>()
const page = defineModel<number>({ required: true })

function describe(places: readonly number[]): string {
  const ends = [places[0], places[places.length - 1]]
  const names = ends.map((place) => nameAt(axis, place))
  // Tokens and turns repeat, or are long, so they are better known by their places.
  const areShort = names.every((name) => name.length <= 12) && new Set(axis.names).size === axis.size
  return [...new Set(areShort ? names : ends.map(String))].join(' to ')
}
</script>

<template>
  <label v-if="pages.length > 1" class="row hint"
    >{{ axis.title }}s<select v-model="page" class="snug">
      <option v-for="(places, index) in pages" :key="index" :value="index">{{ describe(places) }}</option>
    </select></label
  >
</template>
