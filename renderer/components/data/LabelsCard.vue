<script setup lang="ts">
import { computed } from 'vue'
import { shortenerFor } from '#shared/names'
import type { DatasetInfo } from '#shared/samples/dataset'
import BalanceBars from './BalanceBars.vue'
import { kindViewOf } from './kinds'
import { labelWordsOf } from './labels'

const { dataset } = defineProps<{ dataset: DatasetInfo }>()
const words = computed(() => labelWordsOf(dataset).targets)
const shortName = computed(() => shortenerFor(dataset.targets?.map(({ name }) => name) ?? [], 26))
const short = (value: number): number => Number(value.toPrecision(6))
</script>

<template>
  <section v-if="words" class="card stack">
    <h3>{{ words.title }}</h3>
    <div v-if="words.hasRanges" class="scrolls targets" tabindex="0">
      <table :aria-label="words.title">
        <thead>
          <tr>
            <th>Name</th>
            <th class="number">Least</th>
            <th class="number">Most</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="{ name, least, most } in dataset.targets" :key="name">
            <th scope="row" class="clipped name" :title="name">{{ shortName(name) }}</th>
            <td class="number">{{ short(least) }}</td>
            <td class="number">{{ short(most) }}</td>
          </tr>
        </tbody>
      </table>
    </div>
    <p v-else class="row scrolls targets" tabindex="0">
      <span v-for="{ name } in dataset.targets" :key="name" class="tag">{{ name }}</span>
    </p>
  </section>
  <section v-else-if="kindViewOf(dataset).balanceTitle" class="card stack">
    <h3>{{ kindViewOf(dataset).balanceTitle }}</h3>
    <BalanceBars :tallies="dataset.classes" />
  </section>
</template>

<style scoped>
.targets {
  max-height: 460px;
}
.name {
  max-width: 200px;
}
</style>
