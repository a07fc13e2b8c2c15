<script setup lang="ts">
import type { Settings } from '#shared/experiment/schema'
import SettingField from './SettingField.vue'

defineProps<{ names: readonly string[]; settled?: Settings }>()
</script>

<template>
  <div class="fields"><SettingField v-for="name in names" :key="name" :name="name" :settled="settled" /></div>
</template>

<style scoped>
.fields {
  container: settings / inline-size;
  display: grid;
  gap: 14px;
}
</style>
