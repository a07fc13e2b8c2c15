<script setup lang="ts">
import type { Warning } from '#shared/samples/dataset'
import NoticeBox from './NoticeBox.vue'

defineProps<{ warnings: readonly Warning[] }>()
</script>

<template>
  <NoticeBox v-if="warnings.length === 1" kind="warning">{{ warnings[0].message }}</NoticeBox>
  <NoticeBox v-else-if="warnings.length > 1" kind="warning">
    <ul>
      <li v-for="{ message } in warnings" :key="message">{{ message }}</li>
    </ul>
  </NoticeBox>
</template>

<style scoped>
ul {
  display: grid;
  gap: 3px;
  margin: 0;
  padding-left: 16px;
  list-style: disc;
}
</style>
