// Part of the binding on Linux. TensorFlow's pools grow in blocks that double, and Electron's allocator ends a process
// that asks for 1 GiB. The loader finds these functions before TensorFlow's own, so those blocks come from the system.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>

namespace {

constexpr char kVariable[] = "FOLDWISE_LARGE_BLOCKS";
constexpr size_t kLarge = size_t{1000} << 20;
constexpr uintptr_t kSmallestPage = 4096;

// Another build may name its functions otherwise, or not let them be replaced. So the set-up asks, and is answered.
bool IsMapping() {
  const char* mode = getenv(kVariable);
  if (mode && strcmp(mode, "ask") == 0) return setenv(kVariable, "map", 1) == 0;
  return mode && strcmp(mode, "map") == 0;
}

// A mapped block must be unmapped, since `free` would end the process.
struct Mapped {
  std::mutex lock;
  std::map<void*, size_t> sizes;
};
std::atomic<bool> has_mapped{false};

// Never destroyed, since TensorFlow frees memory while the process exits.
Mapped& AllMapped() {
  static Mapped* mapped = new Mapped;
  return *mapped;
}

void* Map(size_t size) {
  void* block = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) return nullptr;
  std::lock_guard<std::mutex> guard(AllMapped().lock);
  AllMapped().sizes[block] = size;
  has_mapped = true;
  return block;
}

bool Unmap(void* block) {
  if (!has_mapped || reinterpret_cast<uintptr_t>(block) % kSmallestPage != 0) return false;
  std::lock_guard<std::mutex> guard(AllMapped().lock);
  auto entry = AllMapped().sizes.extract(block);
  if (entry) munmap(block, entry.mapped());
  return !entry.empty();
}

}  // namespace

namespace tsl::port {

void* AlignedMalloc(size_t size, int alignment) {
  static const bool is_mapping = IsMapping();
  if (is_mapping && size >= kLarge) return Map(size);
  void* block = nullptr;
  const size_t least = sizeof(void*), wanted = alignment;
  return posix_memalign(&block, wanted > least ? wanted : least, size) == 0 ? block : nullptr;
}

void AlignedFree(void* block) {
  if (!Unmap(block)) free(block);
}

void AlignedSizedFree(void* block, size_t, size_t) { AlignedFree(block); }

}  // namespace tsl::port
