#include "inputs/audio.h"

#include <jansson.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "inputs/roles.h"
#include "plan/variant_settings.h"

/* A shorter output is taken for scores or an embedding. */
#define SHORTEST_SOUND_S 0.05

static bool read_rate(const char *path, const char *section, const char *key, ilap_audio *audio) {
    json_t *config = ilap_is_file(path) ? json_load_file(path, 0, NULL) : NULL;
    double rate = json_number_value(
        json_object_get(section ? json_object_get(config, section) : config, key));
    json_decref(config);
    if (rate < ilap_audio_rate_setting.least || rate > ilap_audio_rate_setting.most) return false;
    audio->rate = rate;
    audio->rate_source = ilap_path_name(path);
    return true;
}

/* Piper keeps a voice's rate in MODEL.json. Hugging Face keeps an encoder's in the repository's top
 * folder, which may be above the model's. */
static void read_config(ilap_arena *arena, const char *model, ilap_audio *audio) {
    const char *folder = ilap_path_folder(arena, model);
    audio->comes_out = !audio->input && read_rate(ilap_format(arena, "%s.json", model), "audio",
                                                  "sample_rate", audio);
    if (audio->comes_out || read_rate(ilap_path_join(arena, folder, "preprocessor_config.json"),
                                      NULL, "sampling_rate", audio))
        return;
    if (ilap_equal(ilap_path_name(folder), "onnx"))
        read_rate(ilap_path_join(arena, folder, "../preprocessor_config.json"), NULL,
                  "sampling_rate", audio);
}

/* That of an input such as "sr". */
static void read_rate_input(const ilap_feed *feed, ilap_audio *audio) {
    ILAP_EACH (input, &feed->inputs) {
        const ilap_literal *given = &input->given.literal;
        const ilap_tensor *compared = ilap_needs_of(input->port)->compared;
        double rate = given->numbers.count ? given->numbers.items[0].real
                      : input->given.kind  ? 0
                      : compared           ? ilap_get_value(compared, 0).real
                                           : ILAP_USUAL_AUDIO_RATE;
        if (ilap_role_of_input(input->port) != ILAP_INPUT_AUDIO_RATE || !(rate >= 1)) continue;
        audio->rate = rate;
        audio->rate_source = input->port->name;
    }
}

/* Beside an input such as "sr", the first rows of floats are a waveform, whatever they are called.
 */
static void mark_waveform(ilap_arena *arena, ilap_feed *feed) {
    ilap_input *first = NULL;
    bool has_rate = false;
    ILAP_EACH (input, &feed->inputs) {
        has_rate |= ilap_role_of_input(input->port) == ILAP_INPUT_AUDIO_RATE;
        if (!first && input->port->rank == 2 && input->port->type == ILAP_FLOAT32) first = input;
    }
    if (!has_rate || !first || first->port->dims[1].size >= 0) return;
    ilap_port *port = ILAP_NEW(arena, ilap_port, 1);
    *port = *first->port;
    port->needs = ILAP_NEW(arena, ilap_input_needs, 1);
    *port->needs = *ilap_needs_of(first->port);
    port->needs->axes[1].is_waveform = true;
    first->port = port;
}

/* Whether its audio is a spectrogram, whose rate is not that of the samples. */
static bool takes_frames(const ilap_feed *feed) {
    const ilap_input *input = ilap_input_named(&feed->inputs, feed->audio.input);
    return input && input->port->rank > 2 && !ilap_is_waveform(input->port);
}

static bool check_name(ilap_arena *arena, const ilap_feed *feed, const ilap_assignment *named,
                       ilap_error *error) {
    const ilap_signature *signature = &feed->variant->model->signature;
    ilap_strings names = {0};
    ILAP_EACH (port, &signature->inputs) ILAP_PUSH(arena, &names, port->name);
    ILAP_EACH (port, &signature->outputs) ILAP_PUSH(arena, &names, port->name);
    if (!signature->is_declared || ilap_contains(&names, named->text)) return true;
    ilap_error_set(error, "%s: %s has no input or output named '%s'", named->origin,
                   feed->variant->model->name, named->text);
    return ilap_hint_names(error, named->text, &names, "They are");
}

bool ilap_find_audio(ilap_arena *arena, ilap_feed *feed, ilap_error *error) {
    const ilap_variant *variant = feed->variant;
    const ilap_assignment *named = ilap_lookup(&variant->settings, &ilap_audio_setting);
    ilap_audio *audio = &feed->audio;
    if (named && !check_name(arena, feed, named, error)) return false;
    mark_waveform(arena, feed);
    if (feed->declared && feed->declared < feed) *audio = feed->declared->audio;
    ILAP_EACH (input, feed->declared ? &feed->declared->inputs : &feed->inputs)
        if (named ? ilap_equal(input->port->name, named->text)
                  : !audio->input && ilap_is_waveform(input->port))
            audio->input = input->port->name;
    if (ilap_lookup(&variant->settings, &ilap_audio_rate_setting)) {
        *audio = (ilap_audio){ilap_number_of(&variant->settings, &ilap_audio_rate_setting, 0),
                              .input = audio->input, .comes_out = !audio->input};
    } else if (variant->model->signature.is_declared && variant->model->file.path &&
               !takes_frames(feed)) {
        read_config(arena, variant->model->file.path, audio);
        if (audio->input) read_rate_input(feed, audio);
    }
    if (named && !audio->input) audio->output = named->text;
    if (!named || audio->rate > 0 || ilap_lookup(&variant->settings, &ilap_requests_setting))
        return true;
    return ILAP_FAIL(error, "%s needs --audio-rate", named->origin);
}

/* The free dimension that is not the batch, or else the longest. */
static int64_t count_frames(const ilap_input *input) {
    int batch = ilap_batch_axis(input->port);
    int64_t longest = 1, free = 0;
    for (size_t axis = 0; axis < input->tensor.rank; axis++) {
        if ((int)axis == batch && input->tensor.rank > 1) continue;
        longest = ILAP_MAX(longest, input->tensor.shape[axis]);
        if (input->port->dims[axis].size < 0) free = ILAP_MAX(free, input->tensor.shape[axis]);
    }
    return (free ? free : longest) *
           (batch >= 0 && input->tensor.rank > 1 ? input->tensor.shape[batch] : 1);
}

double ilap_audio_in_ns(const ilap_feed *feed) {
    const ilap_input *input = ilap_input_named(&feed->inputs, feed->audio.input);
    return input && feed->audio.rate > 0 ? (double)count_frames(input) / feed->audio.rate * ILAP_S
                                         : 0;
}

static bool is_waveform(const ilap_tensor *output, int64_t rows, double rate) {
    int64_t longest = 0;
    for (size_t axis = 0; axis < output->rank; axis++)
        longest = ILAP_MAX(longest, output->shape[axis]);
    return output->type != ILAP_STRING && (double)longest >= SHORTEST_SOUND_S * rate &&
           ilap_element_count(output) <= (size_t)longest * (size_t)rows;
}

bool ilap_find_audio_output(ilap_arena *arena, const ilap_feed *feed, const ilap_tensors *outputs,
                            const ilap_tensor **audio, ilap_error *error) {
    const char *name = feed->audio.output;
    ilap_strings names = {0};
    *audio = NULL;
    if (!feed->audio.comes_out) return true;
    ILAP_EACH (output, outputs) {
        ILAP_PUSH(arena, &names, output->name);
        if (name ? ilap_equal(output->name, name)
                 : is_waveform(output, ilap_count_rows(feed), feed->audio.rate) &&
                       (!*audio || ilap_element_count(output) > ilap_element_count(*audio)))
            *audio = output;
    }
    if (*audio || feed->audio.rate_source) return true;
    if (name) {
        ilap_error_set(error, "--audio: it has no input or output named '%s'", name);
        return ilap_hint_names(error, name, &names, "Its outputs are");
    }
    ilap_error_set(error, "--audio-rate: none of its inputs and outputs looks like a waveform");
    return ILAP_HINT(error,
                     "Name the audio with --audio. For a spectrogram, the rate is its frames a "
                     "second, as in --audio %s --audio-rate 100.",
                     feed->inputs.count ? feed->inputs.items[0].port->name : "NAME");
}
