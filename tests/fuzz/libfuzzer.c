/* libFuzzer's entry points, for the target that FUZZ_TARGET names. */
#include "fuzz.h"

#include <string.h>

#include "core/base/buffer.h"
#include "core/base/random.h"
#include "core/platform/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const fuzz_target *target(void) {
    static const fuzz_target *found;
    if (!found) found = fuzz_find(getenv("FUZZ_TARGET"));
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_run(target(), (ilap_bytes){data, size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    ilap_arena arena = {0};
    ilap_buffer text = {.arena = &arena};
    ilap_buffer_add(&text, data, size);
    bool changed = target()->mutate && seed % 4 && target()->mutate(&text, &(ilap_random){seed}) &&
                   text.size && text.size <= capacity;
    if (changed) memcpy(data, text.data, text.size);
    ilap_arena_free(&arena);
    return changed ? text.size : LLVMFuzzerMutate(data, size, capacity);
}
