<script setup lang="ts">
import { nextTick, ref, useTemplateRef } from 'vue'
import type { MenuItem } from './menu'

/** `spoken` is for a screen reader, where the label alone would not say enough. */
defineProps<{ label: string; items: readonly MenuItem[]; spoken?: string; isPlain?: boolean }>()
const isOpen = ref(false)
/** The menu opens towards the window's middle, where there is room. */
const isOnLeft = ref(false)
const root = useTemplateRef<HTMLElement>('root')

function focus(by: number): void {
  const buttons = [...(root.value?.querySelectorAll<HTMLElement>('[role=menuitem]') ?? [])]
  buttons.at((buttons.findIndex((button) => button === document.activeElement) + by) % buttons.length)?.focus()
}

async function open(): Promise<void> {
  isOnLeft.value = (root.value?.getBoundingClientRect().right ?? 0) < innerWidth / 2
  isOpen.value = true
  await nextTick()
  focus(1)
}

function close(): void {
  root.value?.querySelector('button')?.focus()
  isOpen.value = false
}

function choose({ act }: MenuItem): void {
  close()
  act()
}
</script>

<template>
  <div
    ref="root"
    class="holder"
    @focusout="isOpen &&= Boolean(root?.contains($event.relatedTarget as Node))"
    @keydown.esc="close"
  >
    <button
      type="button"
      :class="{ plain: isPlain }"
      :aria-label="spoken"
      aria-haspopup="menu"
      :aria-expanded="isOpen"
      @click="isOpen ? close() : open()"
    >
      {{ label }}
    </button>
    <div
      v-if="isOpen"
      class="card"
      :class="{ isOnLeft }"
      role="menu"
      @keydown.down.prevent="focus(1)"
      @keydown.up.prevent="focus(-1)"
    >
      <button
        v-for="item in items"
        :key="item.label"
        type="button"
        role="menuitem"
        tabindex="-1"
        @mousedown.prevent
        @click="choose(item)"
      >
        {{ item.label }}
      </button>
    </div>
  </div>
</template>

<style scoped>
.holder {
  position: relative;
}
[aria-haspopup]::after {
  content: ' ▾' / '';
}
[role='menu'] {
  position: absolute;
  top: calc(100% + 4px);
  right: 0;
  z-index: 2;
  display: grid;
  width: max-content;
  padding: 4px;
  box-shadow: 0 6px 20px rgb(0 0 0 / 18%);
}
.isOnLeft[role='menu'] {
  right: auto;
  left: 0;
}
[role='menuitem'] {
  border: 0;
  font-weight: 400;
  text-align: left;
}
</style>
