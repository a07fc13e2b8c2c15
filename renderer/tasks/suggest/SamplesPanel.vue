<script setup lang="ts">
import type { Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import PreviewsCard from '../../components/run/PreviewsCard.vue'
import TurnList from '../../components/conversations/TurnList.vue'

defineProps<{ run: Run }>()
</script>

<template>
  <PreviewsCard
    v-slot="{ preview }"
    :run="run"
    :titles="['Draws for conversations of the inner split', 'Draws for training conversations']"
    :read="api.readTextMoments"
  >
    <div class="thirds">
      <TurnList v-for="({ turns, drawn, truth }, index) in preview.samples" :key="index" :turns="turns">
        <li>
          <span class="hint">Drawn</span> <b dir="auto">{{ drawn }}</b>
        </li>
        <li class="muted">
          <span class="hint">Really</span> <span dir="auto">{{ truth }}</span>
        </li>
      </TurnList>
    </div>
  </PreviewsCard>
</template>
