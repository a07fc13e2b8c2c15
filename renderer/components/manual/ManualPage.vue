<script setup lang="ts">
import { onMounted, watch, type VNodeChild } from 'vue'
import { useRoute } from 'vue-router'
import { drawPage } from './markdown'

const { file } = defineProps<{ file: string }>()
const route = useRoute()
const Content = (): VNodeChild => drawPage(file)

function goToHeading(): void {
  const heading = document.getElementById(route.hash.slice(1))
  heading?.scrollIntoView()
  heading?.focus({ preventScroll: true })
}
onMounted(goToHeading)
watch(() => route.hash, goToHeading)
</script>

<template>
  <article class="card"><Content /></article>
</template>

<style scoped>
article {
  padding: 24px 32px 32px;
  font-size: 14px;
  line-height: 1.6;
}
article > :deep(* + *),
:deep(li > :is(p, pre, ul, ol):not(:first-child)) {
  margin-top: 12px;
}
article > :deep(:is(h2, h3, h4)) {
  margin-top: 26px;
}
:deep(:is(h1, h2, h3, h4)) {
  outline: none;
  scroll-margin-top: 24px;
}
:deep(h2) {
  font-size: 17px;
}
:deep(h3) {
  font-size: var(--heading);
}
:deep(a) {
  text-decoration: underline;
}
:deep(:is(ul, ol)) {
  margin-bottom: 0;
  padding-left: 22px;
  list-style: revert;
}
:deep(li + li) {
  margin-top: 4px;
}
:deep(:is(pre, code)) {
  padding: 1px 4px;
  border-radius: 4px;
  background: var(--sunken);
  overflow-wrap: break-word;
}
:deep(pre) {
  padding: 10px 12px;
}
:deep(:is(h1, h2, h3, h4) code) {
  padding: 0;
  background: none;
  font-size: 0.92em;
  font-weight: inherit;
}
:deep(table) {
  font-size: var(--body);
}
:deep(td) {
  vertical-align: top;
}
:deep(thead th) {
  white-space: normal;
}
:deep(img) {
  max-width: 100%;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
</style>
