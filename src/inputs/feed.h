/* The tensors that each variant is fed, and where they came from. */
#pragma once

#include "core/tensor/layout.h"
#include "core/tensor/picture.h"
#include "inputs/literal.h"
#include "plan/variant.h"

/* What the user gave for an input. */
typedef struct ilap_given {
    enum {
        ILAP_GIVEN_NOTHING,
        ILAP_GIVEN_LITERAL,
        ILAP_GIVEN_TEXT,
        ILAP_GIVEN_TENSOR,
        ILAP_GIVEN_PICTURE
    } kind;
    const char *text; /* as typed: a path, for a tensor or a picture */
    ilap_literal literal;
    ilap_tensor tensor;
    ilap_picture picture;
    bool is_request, is_picture; /* the tensor comes from a request; and from its picture */
} ilap_given;

typedef struct ilap_input {
    const ilap_port *port;
    const char *key;     /* inputs with one key, in different variants, stand for the same thing */
    ilap_tensor tensor;  /* a dimension is negative until it is chosen */
    const char *origin;  /* "random", "ones", ... */
    const char *detail;  /* how it was chosen or changed; may be NULL */
    const char *warning; /* why it may not suit the model; may be NULL */
    bool sets_work;      /* it is a few invented numbers, such as a rate or a length */
    bool is_guess;       /* nothing shows that its invented values are like real ones */
    ilap_index_limit limit; /* the tightest in any variant, so that all can take the same values */
    ilap_given given;

    /* Where `port` and `tensor` are a view (inputs/counterparts.h): the model's own port, and what
     * leads to it. */
    const ilap_port *native;
    ilap_reorder reorder;
    ilap_range range; /* the real numbers that every quantized variant can hold; or zeros */
} ilap_input;

/* The size that a free dimension took. */
typedef struct ilap_dim_choice {
    const char *name; /* "INPUT[AXIS]" when the model gives it none */
    int64_t size;
    /* "default", "graph", "trial", "dim", "batch", "shape", "input", "derived" or "variant" */
    const char *source;
    const char *follows; /* with "variant", that variant's name */
    const char *reason;  /* for a size that may surprise; or NULL */
} ilap_dim_choice;
typedef ILAP_LIST(ilap_dim_choice) ilap_dim_choices;

/* A size for a dimension that the user left open, or else zeros for an input's values. */
typedef struct ilap_preset {
    const char *key;
    size_t axis;
    ilap_dim_choice choice; /* with no source, it stands for the zeros */
    bool is_alone;          /* dimensions of the same name do not take it */
} ilap_preset;
typedef ILAP_LIST(ilap_preset) ilap_presets;

typedef ILAP_LIST(ilap_input) ilap_inputs;

/* Nearly every speech model takes this rate. */
enum { ILAP_USUAL_AUDIO_RATE = 16000 };

/* The audio that a model takes or gives. */
typedef struct ilap_audio {
    double rate;             /* 0 if it is not known */
    const char *rate_source; /* the file that gave it, if not --audio-rate */
    const char *input;       /* its name; NULL unless it goes in */
    bool comes_out;
    const char *output; /* its name, if the user gave that */
} ilap_audio;

typedef struct ilap_feed {
    const ilap_variant *variant;
    ilap_inputs inputs;
    ilap_dim_choices dims;
    int64_t sequence_length, past_length; /* 0 where the model has no such thing */
    ilap_strings leftovers;               /* the arrays of --inputs that it has no input for */
    ilap_tensors expected;                /* outputs, under the model's own names for them */

    ilap_strings matched;  /* how its inputs were made to stand for the first model's */
    const char *unmatched; /* why some could not be; or NULL */

    ilap_audio audio;

    /* What it takes to make the feed again, with other sizes or for another request. */
    ilap_inputs blank; /* with what the user gave, and nothing chosen */
    ilap_presets presets;
    const struct ilap_feed *declared; /* that a target takes its inputs from; may be NULL */
    uint64_t seed;
    double available_bytes;

    bool has_tried_others; /* the model refused its first inputs, and others were tried on it */
    const char *fault, *remedy; /* what that showed, if none could be taken; may be NULL */

    struct ilap_traffic
        *traffic; /* NULL unless it meets requests; the inputs are then a typical one's */
} ilap_feed;

/* Whether it takes tensors, but declares none. */
bool ilap_takes_any_input(const ilap_feed *feed);

/* The tensor as the model takes it. */
ilap_tensor ilap_tensor_to_send(ilap_arena *arena, const ilap_input *input);
/* Gives a tensor of the user's the type of the input's view. Integers of the type that a quantized
 * model takes are those very integers. */
bool ilap_convert_for(ilap_arena *arena, const ilap_input *input, ilap_tensor *tensor,
                      bool *rounded, ilap_error *error);
/* What --image-scale says, or else "raw" for a quantized model that takes 0 to 255, or else NULL.
 */
const char *ilap_image_scale_for(const ilap_feed *feed, const ilap_input *input);

bool ilap_add_input(ilap_arena *arena, ilap_feed *feed, const ilap_port *port, const char *key,
                    ilap_error *error);
/* By its key, or by the model's own name for it. NULL if there is none. */
ilap_input *ilap_find_input(const ilap_feed *feed, const char *key);
ilap_input *ilap_input_named(const ilap_inputs *inputs, const char *name);

/* The input whose batch counts a call's rows: the first where that is free, or else the first with
 * several dimensions. NULL if there is none, and the call then has one row. */
const ilap_input *ilap_batched_input(const ilap_feed *feed);
int64_t ilap_count_rows(const ilap_feed *feed);

/* Its own name, or else "INPUT[AXIS]". */
const char *ilap_name_dim(ilap_arena *arena, const ilap_input *input, size_t axis);

/* What the graph needs of a dimension, over all that share its name. */
ilap_axis_needs ilap_needs_of_dim(const ilap_inputs *inputs, const ilap_port *port, size_t axis);

/* The size that the model, --dim, --shape or a preset gives a dimension; negative if it is open. */
int64_t ilap_settled_size(ilap_arena *arena, const ilap_feed *feed, const ilap_input *input,
                          size_t axis);

/* What a keyed setting such as --shape gives for this input, under its own name or its key. */
const ilap_assignment *ilap_setting_for(const ilap_feed *feed, const ilap_input *input,
                                        const ilap_setting *setting);
