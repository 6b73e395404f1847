#include "requests/media.h"

#include <math.h>
#include <string.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/tensor/sound.h"
#include "inputs/files.h"
#include "inputs/image.h"
#include "plan/variant_settings.h"
#include "requests/fit.h"

static bool lacks_input(const ilap_feed *feed, const char *what, const char *hint,
                        ilap_error *error) {
    ilap_error_set(error, "it is %s, and %s has no input for that", what,
                   feed->variant->model->name);
    return ILAP_HINT(error, "%s", hint);
}

static bool cut_sound(ilap_sound *sound, const ilap_request *request, ilap_error *error) {
    double first = round(request->offset_s * sound->rate), left = (double)sound->count - first;
    if (first < 0 || (first > 0 && left < 1))
        return ILAP_FAIL(error, "its offset of %g s lies outside its %g s", request->offset_s,
                         (double)sound->count / sound->rate);
    sound->samples += (size_t)first;
    sound->count =
        (size_t)(request->duration_s > 0 ? fmin(round(request->duration_s * sound->rate), left)
                                         : left);
    return true;
}

/* In the input's type, and repeated for each of its channels. With no input, as float32[1, count].
 */
static bool make_waveform(ilap_arena *arena, const ilap_sound *sound, const ilap_input *input,
                          ilap_tensor *tensor, ilap_error *error) {
    uint32_t rank = !input ? 2 : input->port->rank == 3 ? 3 : 1;
    *tensor = (ilap_tensor){"",
                            input ? input->port->type : ILAP_FLOAT32,
                            rank,
                            {1, rank == 3 ? input->port->dims[1].size : 1}};
    tensor->shape[rank - 1] = (int64_t)sound->count;
    if (!ilap_tensor_allocate(arena, tensor, error)) return false;
    for (size_t i = 0; i < ilap_element_count(tensor); i++) {
        double sample = sound->samples[i % sound->count];
        ilap_set_value(
            tensor, i,
            tensor->type == ILAP_INT16
                ? ilap_whole_number(lround(fmin(fmax(sample * 0x1p15, INT16_MIN), INT16_MAX)))
                : ilap_real_number(sample));
    }
    return true;
}

static bool add_sound(ilap_arena *arena, const ilap_feed *feed, const char *path,
                      const ilap_input *input, ilap_request *request, ilap_error *error) {
    ilap_sound sound;
    bool is_open = ilap_takes_any_input(feed);
    if (!input && !is_open) input = ilap_input_for(feed, ILAP_OF_SOUND);
    if (!is_open && (!input || !ilap_can_take_sound(input->port)))
        return lacks_input(
            feed, "audio",
            "For a model that takes a spectrogram, save each request's features as an .npz file.",
            error);
    if (!ilap_read_sound(arena, path, &sound, error) || !cut_sound(&sound, request, error))
        return false;
    double rate = feed->audio.rate > 0 ? feed->audio.rate : ILAP_USUAL_AUDIO_RATE;
    if (feed->audio.rate == 0 && sound.rate != ILAP_USUAL_AUDIO_RATE) {
        ilap_error_set(error, "it is at %g Hz, and nothing says which rate %s takes", sound.rate,
                       feed->variant->model->name);
        return ILAP_HINT(
            error,
            "Give the model's rate, as in --audio-rate 16000, and the files are converted to it.");
    }
    if (sound.rate != rate)
        ILAP_PUSH(arena, &request->notes,
                  ilap_format(arena, "audio at %g Hz is converted to %g Hz", sound.rate, rate));
    if (sound.channels > 1) ILAP_PUSH(arena, &request->notes, "channels are averaged");
    ilap_tensor tensor;
    if (!ilap_change_rate(arena, &sound, rate, error) ||
        !make_waveform(arena, &sound, input, &tensor, error))
        return false;
    request->kind = ILAP_OF_SOUND;
    request->size = (double)sound.count;
    request->audio_ns = request->size / rate * ILAP_S;
    const char *name = ilap_text_of(&feed->variant->settings, &ilap_audio_setting);
    tensor.name = name ? name : "audio";
    if (!ilap_add_tensor(arena, feed, input, tensor, request, error)) return false;
    if (!is_open || !ilap_lookup(&feed->variant->settings, &ilap_batch_setting)) return true;
    int64_t *length = ILAP_NEW(arena, int64_t, 1);
    *length = (int64_t)sound.count;
    return ilap_add_tensor(
        arena, feed, NULL,
        (ilap_tensor){"audio_lengths", ILAP_INT64, 1, {1}, length, sizeof *length}, request, error);
}

static bool add_picture(ilap_arena *arena, const ilap_feed *feed, const ilap_picture *picture,
                        const ilap_input *input, ilap_request *request, ilap_error *error) {
    bool is_open = ilap_takes_any_input(feed);
    if (!input)
        input = is_open ? ilap_input_named(&feed->blank, "image")
                        : ilap_input_for(feed, ILAP_OF_PICTURE);
    if (!input && !is_open) return lacks_input(feed, "an image", "", error);
    static const ilap_port any = {"image", .type = ILAP_FLOAT32};
    const ilap_port *port = input ? input->port : &any;
    ilap_tensor tensor = {port->name, port->type, port->has_shape ? (uint32_t)port->rank : 4};
    const char *layout = ilap_image_layout(port, tensor.rank);
    if (!layout) return lacks_input(feed, "an image", "", error);
    ilap_feed sized = *feed;
    sized.inputs = feed->blank;
    request->size = 1;
    for (size_t axis = 0; axis < tensor.rank; axis++) {
        int64_t size = input ? ilap_settled_size(arena, &sized, input, axis) : -1;
        if (size < 0 && ilap_needs_of(port)->axes[axis].size)
            size = ilap_needs_of(port)->axes[axis].size;
        if (size < 0 && ilap_needs_of(port)->axes[axis].example)
            size = ilap_needs_of(port)->axes[axis].example;
        if (size < 0)
            size = layout[axis] == 'H'   ? (int64_t)picture->height
                   : layout[axis] == 'W' ? (int64_t)picture->width
                                         : 3;
        tensor.shape[axis] = layout[axis] == 'N' ? 1 : size;
        if (strchr("HW", layout[axis])) request->size *= (double)size;
    }
    request->kind = ILAP_OF_PICTURE;
    return ilap_tensor_allocate(arena, &tensor, error) &&
           ilap_fill_image(arena, &tensor, layout, picture, ilap_image_scale_for(feed, input),
                           &request->detail, error) &&
           ilap_add_tensor(arena, feed, is_open ? NULL : input, tensor, request, error);
}

static bool add_arrays(ilap_arena *arena, const ilap_feed *feed, const ilap_tensors *arrays,
                       ilap_request *request, ilap_error *error) {
    ilap_ports ports = {0};
    ilap_strings names = {0};
    bool *used = ILAP_NEW(arena, bool, arrays->count);
    ILAP_EACH (input, &feed->blank) ILAP_PUSH(arena, &ports, *input->port);
    ILAP_EACH (input, &feed->blank) {
        const ilap_tensor *array =
            ilap_tensor_for(arrays, &ports, ILAP_INDEX(input, &feed->blank), input->key);
        ILAP_PUSH(arena, &names, input->port->name);
        if (!array) continue;
        used[ILAP_INDEX(array, arrays)] = true;
        if (!ilap_add_tensor(arena, feed, input, *array, request, error)) return false;
    }
    ILAP_EACH (array, arrays)
        if (!used[ILAP_INDEX(array, arrays)])
            ILAP_PUSH(arena, &request->notes, ilap_format(arena, "'%s' is not used", array->name));
    if (request->tensors.count || !arrays->count) return true;
    ilap_error_set(error, "it has '%s', and nothing that %s takes", arrays->items[0].name,
                   feed->variant->model->name);
    return ilap_hint_names(error, arrays->items[0].name, &names, "The inputs are");
}

bool ilap_add_file(ilap_arena *arena, const ilap_feed *feed, const char *path,
                   const ilap_input *input, ilap_request *request, ilap_error *error) {
    if (ilap_kind_of_file(path) == ILAP_AUDIO_FILE)
        return add_sound(arena, feed, path, input, request, error);
    ilap_file_content content;
    if (!ilap_read_tensor_file(arena, &(ilap_file_cache){0}, path, "input", &content, error))
        return false;
    if (content.picture.rgba)
        return add_picture(arena, feed, &content.picture, input, request, error);
    ilap_tensors *arrays = &content.tensors;
    if (ilap_takes_any_input(feed)) {
        ILAP_EACH (array, arrays) {
            if (!*array->name)
                array->name = ilap_format(arena, "input_%zu", ILAP_INDEX(array, arrays));
            if (!ilap_add_tensor(arena, feed, NULL, *array, request, error)) return false;
        }
        return true;
    }
    if (!input && arrays->count == 1 && !*arrays->items[0].name)
        input = ilap_input_for(feed, ILAP_OF_ARRAYS);
    return input && arrays->count == 1
               ? ilap_add_tensor(arena, feed, input, arrays->items[0], request, error)
               : add_arrays(arena, feed, arrays, request, error);
}
