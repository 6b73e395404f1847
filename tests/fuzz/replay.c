/* replay TARGET ROUNDS FILE...: runs a target on each file, and on seeded changes to it.
 *
 * It needs no libFuzzer and gives the same inputs every time, so the tests can run it. The input at
 * hand is kept in the file "latest". */
#include "fuzz.h"

#include <string.h>

#include "core/base/buffer.h"
#include "core/base/random.h"
#include "core/platform/files.h"

static void mutate_bytes(ilap_buffer *data, ilap_random *random) {
    static const char odd[] = "\0\1\177\200\377 ,-.9'\"[{:&*\n";
    if (!data->size) return;
    size_t at = ilap_random_below(random, data->size),
           length = 1 + ilap_random_below(random, ILAP_MIN(data->size - at, 16));
    uint64_t how = ilap_random_below(random, 16);
    if (how == 0) {
        ilap_buffer_truncate(data, at);
    } else if (how < 3) {
        ilap_buffer_extend(data, length);
        memmove(data->data + at + length, data->data + at, data->size - at - length);
    } else if (how < 10) {
        memset(data->data + at, odd[ilap_random_below(random, sizeof odd - 1)],
               how < 5 ? length : 1);
    } else {
        data->data[at] = (char)ilap_random_next(random);
    }
}

static void run_changed(const fuzz_target *target, ilap_bytes seed, uint64_t round) {
    ilap_arena arena = {0};
    ilap_buffer data = {.arena = &arena};
    ilap_random random = ilap_random_stream(round, target->name);
    ilap_buffer_add(&data, seed.data, seed.size);
    for (uint64_t changes = round ? 1 + round % 3 : 0; changes; changes--)
        if (!target->mutate || round % 5 == 0 || !target->mutate(&data, &random))
            mutate_bytes(&data, &random);
    FILE *latest = fopen("latest", "we");
    REQUIRE(latest && fwrite(ilap_buffer_text(&data), 1, data.size, latest) == data.size &&
            fclose(latest) == 0);
    fuzz_run(target, (ilap_bytes){(const uint8_t *)data.data, data.size});
    ilap_arena_free(&arena);
}

int main(int argc, char **argv) {
    REQUIRE(argc > 3);
    const fuzz_target *target = fuzz_find(argv[1]);
    uint64_t rounds = strtoull(argv[2], NULL, 10), runs = 0;
    for (int i = 3; i < argc; i++) {
        ilap_bytes seed;
        ilap_error error;
        REQUIRE(ilap_map_file(argv[i], &seed, &error));
        for (uint64_t round = 0; round <= rounds; round++, runs++) run_changed(target, seed, round);
        ilap_unmap_file(&seed);
    }
    printf("%llu\n", (unsigned long long)runs);
    return 0;
}
