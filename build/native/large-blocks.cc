// Part of the binding on Linux. TensorFlow's pools grow in blocks that double, and Electron's allocator ends a process
// that asks for 1 GiB. The loader finds this function before TensorFlow's own, so those blocks come from the system.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

namespace {

constexpr char kVariable[] = "FOLDWISE_LARGE_BLOCKS";
// Above the largest tensor, so only a pool asks for it, and a pool never frees a block.
constexpr size_t kLarge = size_t{1000} << 20;

// Another build may name its function otherwise, or not let it be replaced. So the set-up asks, and is answered.
bool IsMapping() {
  const char* mode = getenv(kVariable);
  if (mode && strcmp(mode, "ask") == 0) setenv(kVariable, "map", 1);
  return mode != nullptr;
}

}  // namespace

namespace tsl::port {

void* AlignedMalloc(size_t size, int alignment) {
  static const bool is_mapping = IsMapping();
  void* block = nullptr;
  if (is_mapping && size >= kLarge) {
    block = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return block == MAP_FAILED ? nullptr : block;
  }
  const size_t least = sizeof(void*), wanted = alignment;
  return posix_memalign(&block, wanted > least ? wanted : least, size) == 0 ? block : nullptr;
}

}  // namespace tsl::port
