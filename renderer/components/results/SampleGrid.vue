<template>
  <div class="plots"><slot /></div>
</template>

<style scoped>
.plots {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 10px;
}
</style>
