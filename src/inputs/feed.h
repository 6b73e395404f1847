/* The tensors that each variant is fed, and where they came from. */
#pragma once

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
} ilap_given;

typedef struct ilap_input {
    const ilap_port *port;
    const char *key;     /* inputs with one key, in different variants, stand for the same thing */
    ilap_tensor tensor;  /* a dimension is negative until it is chosen */
    const char *origin;  /* "random", "ones", ... */
    const char *detail;  /* how it was chosen or changed; may be NULL */
    const char *warning; /* why it may not suit the model; may be NULL */
    ilap_given given;
} ilap_input;

/* The size that a free dimension took. */
typedef struct ilap_dim_choice {
    const char *name; /* "INPUT[AXIS]" when the model gives it none */
    int64_t size;
    const char *source;  /* "default", "dim", "shape", "input", "derived" or "variant" */
    const char *follows; /* with "variant", that variant's name */
} ilap_dim_choice;

typedef struct ilap_feed {
    const ilap_variant *variant;
    ILAP_LIST(ilap_input) inputs;
    ILAP_LIST(ilap_dim_choice) dims;
    int64_t sequence_length, past_length; /* 0 where the model has no such thing */
    ilap_strings leftovers;               /* the arrays of --inputs that it has no input for */
    ilap_tensors expected;                /* outputs, under the model's own names for them */
} ilap_feed;

/* Whether it takes tensors, but declares none. */
bool ilap_takes_any_input(const ilap_feed *feed);

/* Exporters rename inputs and outputs. One that has the place, rank and kind of the first model's,
 * where neither model has the other's name, is taken for the same one and gets its name as a key.
 */
const char *ilap_key_for(const ilap_ports *first, const ilap_ports *own, size_t index);

bool ilap_add_input(ilap_arena *arena, ilap_feed *feed, const ilap_port *port, const char *key,
                    ilap_error *error);
ilap_input *ilap_find_input(const ilap_feed *feed, const char *key);

/* What a keyed setting such as --shape gives for this input, under its own name or its key. */
const ilap_assignment *ilap_setting_for(const ilap_feed *feed, const ilap_input *input,
                                        const ilap_setting *setting);
