<script setup lang="ts">
import type { Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import MomentsCard from '../run/MomentsCard.vue'
import TurnList from './TurnList.vue'

defineProps<{ run: Run }>()
</script>

<template>
  <MomentsCard
    v-slot="{ moment }"
    :run="run"
    :titles="['Draws for conversations of the inner split', 'Draws for training conversations']"
    :read="api.readTextMoments"
  >
    <div class="thirds">
      <TurnList v-for="({ turns, drawn, truth }, index) in moment.samples" :key="index" :turns="turns">
        <li>
          <span class="hint">Drawn</span> <b dir="auto">{{ drawn }}</b>
        </li>
        <li class="muted">
          <span class="hint">Really</span> <span dir="auto">{{ truth }}</span>
        </li>
      </TurnList>
    </div>
  </MomentsCard>
</template>
