#include "prompts.h"

#include <stdint.h>
#include <time.h>
#include <unistd.h>

static const char words[] = "able area away baby back ball bank base best bill bird blue boat body "
                            "book both call card care case city club cold come "
                            "cost dark data date deal deep door down draw drop each east easy edge "
                            "else even ever face fact fall farm fast feel file "
                            "film find fine fire fish five food foot form four free from full game "
                            "girl give goal gold good grow hair half hand hard "
                            "have head hear heat help here high hold home hope hour idea into join "
                            "just keep kind king know land last late lead left "
                            "less life like line list live long look lose love main make many mark "
                            "meet mind more most move much must name near need "
                            "news next note once only open over page park part past plan play race "
                            "read real rest rich rise risk road rock role room ";
enum { WORD_SIZE = 5, WORDS = (sizeof words - 1) / WORD_SIZE };

static void add_words(bytes *text, size_t count, uint64_t *state) {
    for (size_t i = 0; i < count; i++) {
        *state = *state * 6364136223846793005U + 1442695040888963407U;
        add_bytes(text, words + (*state >> 32) % WORDS * WORD_SIZE, WORD_SIZE - (i + 1 == count));
    }
}

void add_fresh_words(bytes *text, size_t count) {
    static uint64_t state;
    struct timespec now;
    if (!state && clock_gettime(CLOCK_REALTIME, &now) == 0)
        state = ((uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec) ^ (uint64_t)getpid()
                                                                                   << 40;
    add_words(text, count, &state);
}

void add_fixed_words(bytes *text, size_t count) { add_words(text, count, &(uint64_t){0}); }
