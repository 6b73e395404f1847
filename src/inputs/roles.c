#include "inputs/roles.h"

#include <string.h>
#include <strings.h>

#include "core/base/text.h"
#include "core/tensor/tensor.h"

static bool mentions(const char *name, const char *word) { return name && strcasestr(name, word); }

static bool is_named(const char *name, const char *word) {
    return name && strcasecmp(name, word) == 0;
}

ilap_input_role ilap_role_of_input(const ilap_port *port) {
    const char *name = port->stands_for ? port->stands_for : port->name;
    switch (ilap_needs_of(port)->meaning) {
    case ILAP_MEANS_LENGTHS: return ILAP_INPUT_LENGTHS;
    case ILAP_MEANS_TOTAL_LENGTH: return ILAP_INPUT_TOTAL_LENGTH;
    case ILAP_MEANS_LAST_POSITION: return ILAP_INPUT_LAST_POSITION;
    default: break;
    }
    if (port->rank <= 1 &&
        (is_named(name, "sr") || mentions(name, "sample_rate") || mentions(name, "sampling_rate")))
        return ILAP_INPUT_AUDIO_RATE;
    if (mentions(name, "use_cache") || mentions(name, "use_past")) return ILAP_INPUT_CACHE_SWITCH;
    if (mentions(name, "mask")) return ILAP_INPUT_MASK;
    if (!ilap_is_integer_type(port->type)) {
        bool is_cache = mentions(name, "past") || mentions(name, "key_cache") ||
                        mentions(name, "value_cache") || mentions(name, "kv_cache");
        return is_cache && port->rank >= 3 ? ILAP_INPUT_PAST : ILAP_INPUT_DATA;
    }
    if (mentions(name, "token_type") || mentions(name, "segment_id") || mentions(name, "type_ids"))
        return ILAP_INPUT_TOKEN_TYPES;
    if (mentions(name, "position") || mentions(name, "pos_ids")) return ILAP_INPUT_POSITIONS;
    if (port->rank <= 1 && ilap_starts_with(name, "total_seq")) return ILAP_INPUT_TOTAL_LENGTH;
    if (port->rank <= 1 &&
        (mentions(name, "length") || ilap_ends_with(name, "_len") || ilap_ends_with(name, "_lens")))
        return ILAP_INPUT_LENGTHS;
    return ILAP_INPUT_DATA;
}

static bool has_past(const ilap_signature *signature) {
    ILAP_EACH (port, &signature->inputs)
        if (ilap_role_of_input(port) == ILAP_INPUT_PAST) return true;
    return false;
}

static bool has_image(const ilap_signature *signature) {
    ILAP_EACH (port, &signature->inputs)
        if (port->rank == 4 && ilap_role_of_input(port) == ILAP_INPUT_DATA) return true;
    return false;
}

bool ilap_is_waveform(const ilap_port *port) {
    if (!port->rank || port->type == ILAP_STRING || port->type == ILAP_INT64 ||
        ilap_role_of_input(port) != ILAP_INPUT_DATA)
        return false;
    for (size_t axis = 0; axis < port->rank; axis++)
        if (ilap_needs_of(port)->axes[axis].is_waveform) return true;
    const char *last = port->dims[port->rank - 1].name;
    bool has_one_channel = port->rank <= 2 || (port->rank == 3 && port->dims[1].size == 1);
    return has_one_channel && !mentions(port->name, "len") && !mentions(port->name, "rate") &&
           (mentions(port->name, "audio") || mentions(port->name, "wav") ||
            mentions(port->name, "pcm") || mentions(port->name, "input_values") ||
            (port->rank > 1 && mentions(last, "sample")));
}

/* A recurrent model's state is [layers, batch, width]. */
static bool is_state(const ilap_port *port) {
    return port->rank == 3 && port->dims[0].size > 0 && port->dims[2].size > 0 &&
           (strspn(port->name, "hcHC_0123456789") == strlen(port->name) ||
            (mentions(port->name, "state") && !mentions(port->name, "hidden_states")));
}

static bool is_batch(const ilap_port *port, size_t axis) {
    static const char *const other_words[] = {"seq",   "len",    "time",  "token",
                                              "frame", "height", "width", "sample",
                                              "patch", "node",   "edge",  "point"};
    const ilap_axis_needs *needs = ilap_needs_of(port)->axes;
    const char *name = port->dims[axis].name;
    if (mentions(name, "batch") || needs[axis].is_batch) return true;
    for (size_t other = 0; other < port->rank; other++)
        if (mentions(port->dims[other].name, "batch") || needs[other].is_batch) return false;
    /* scikit-learn calls the batch so. */
    if (axis == 0 && port->rank > 1 && mentions(name, "sample")) return true;
    if (ilap_is_waveform(port) && port->rank == 1) return false;
    for (size_t i = 0; i < ILAP_COUNT(other_words); i++)
        if (mentions(name, other_words[i])) return false;
    if (is_named(name, "b") || is_named(name, "bs")) return true;
    if (is_state(port) && port->dims[1].size < 0) return axis == 1;
    /* The first cache layout that GPT-2 was exported with is [2, batch, heads, past, size]. */
    if (ilap_role_of_input(port) == ILAP_INPUT_PAST && port->rank == 5) return axis == 1;
    return axis == 0;
}

int ilap_batch_axis(const ilap_port *port) {
    for (size_t axis = 0; axis < port->rank; axis++)
        if (is_batch(port, axis)) return (int)axis;
    return -1;
}

ilap_dim_role ilap_role_of_dim(const ilap_signature *signature, const ilap_port *port,
                               size_t axis) {
    const char *name = port->dims[axis].name;
    ilap_input_role role = ilap_role_of_input(port);
    bool of_encoder = mentions(port->name, "encoder") || mentions(port->name, "cross");
    bool is_last = axis + 1 == port->rank;
    if (is_batch(port, axis)) return ILAP_DIM_BATCH;
    if (ilap_needs_of(port)->axes[axis].is_waveform) return ILAP_DIM_AUDIO_SAMPLES;
    if (role == ILAP_INPUT_PAST) return of_encoder ? ILAP_DIM_SEQUENCE : ILAP_DIM_PAST;
    /* Whatever its label says: one exporter writes "past_sequence_length + 1" for any length. */
    if (role == ILAP_INPUT_MASK && is_last && !of_encoder && has_past(signature))
        return ILAP_DIM_TOTAL;
    if (mentions(name, "channel") || (port->rank == 4 && is_named(name, "c")))
        return ILAP_DIM_CHANNELS;
    if (mentions(name, "height") || mentions(name, "width") ||
        (port->rank == 4 && (is_named(name, "h") || is_named(name, "w"))))
        return ILAP_DIM_IMAGE_SIDE;
    if (role == ILAP_INPUT_MASK && port->rank >= 3 && has_image(signature) &&
        !mentions(name, "seq"))
        return ILAP_DIM_IMAGE_SIDE;
    if (port->rank == 4 && role == ILAP_INPUT_DATA && !mentions(name, "seq")) {
        bool channels_last = port->dims[3].size >= 0 && port->dims[3].size <= 4;
        return axis == 1 && !channels_last ? ILAP_DIM_CHANNELS : ILAP_DIM_IMAGE_SIDE;
    }
    return ilap_is_waveform(port) && is_last ? ILAP_DIM_AUDIO_SAMPLES : ILAP_DIM_SEQUENCE;
}
