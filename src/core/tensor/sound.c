#include "core/tensor/sound.h"

#include <math.h>
#include <samplerate.h>
#include <sndfile.h>

enum { MOST_SAMPLES = 1 << 28, FRAMES_AT_ONCE = 4096 };

static bool allocate(ilap_arena *arena, ilap_sound *sound, double count, ilap_error *error) {
    if (count > MOST_SAMPLES)
        return ILAP_FAIL(error, "it has more than %d samples, which is the limit", MOST_SAMPLES);
    sound->samples = ilap_try_alloc(arena, (size_t)count, sizeof(float));
    return sound->samples || ILAP_FAIL(error, "there is no memory for its %.0f samples", count);
}

static void read_frames(SNDFILE *file, ilap_sound *sound, size_t most) {
    ilap_arena scratch = {0};
    float *frames = ILAP_NEW(&scratch, float, FRAMES_AT_ONCE * sound->channels);
    for (sf_count_t got;
         (got = sf_readf_float(file, frames,
                               (sf_count_t)ILAP_MIN(most - sound->count, FRAMES_AT_ONCE))) > 0;
         sound->count += (size_t)got)
        for (size_t i = 0; i < (size_t)got * sound->channels; i++)
            sound->samples[sound->count + i / sound->channels] +=
                frames[i] / (float)sound->channels;
    ilap_arena_free(&scratch);
}

bool ilap_read_sound(ilap_arena *arena, const char *path, ilap_sound *sound, ilap_error *error) {
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    if (!file) return ILAP_FAIL(error, "it cannot be read as audio: %s", sf_strerror(NULL));
    *sound = (ilap_sound){.channels = (size_t)info.channels, .rate = info.samplerate};
    bool is_read = allocate(arena, sound, (double)info.frames, error);
    if (is_read) read_frames(file, sound, (size_t)info.frames);
    if (is_read && sf_error(file))
        is_read = ILAP_FAIL(error, "it is damaged: %s", sf_strerror(file));
    sf_close(file);
    return is_read && (sound->count || ILAP_FAIL(error, "it holds no samples"));
}

bool ilap_change_rate(ilap_arena *arena, ilap_sound *sound, double rate, ilap_error *error) {
    double ratio = rate / sound->rate, count = fmax(round((double)sound->count * ratio), 1);
    SRC_DATA data = {
        .data_in = sound->samples, .input_frames = (long)sound->count, .src_ratio = ratio};
    if (rate == sound->rate) return true;
    if (!allocate(arena, sound, count, error)) return false;
    data.data_out = sound->samples;
    data.output_frames = (long)count;
    int failure = src_simple(&data, SRC_SINC_FASTEST, 1);
    if (failure)
        return ILAP_FAIL(error, "its %g Hz cannot be converted to %g Hz: %s", sound->rate, rate,
                         src_strerror(failure));
    sound->count = (size_t)count;
    sound->rate = rate;
    return true;
}
