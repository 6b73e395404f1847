/* What a model takes and gives, whatever its format. */
#pragma once

#include <stdbool.h>

#include "core/tensor/quantize.h"

typedef struct ilap_dim {
    int64_t size;     /* negative when free */
    const char *name; /* of a free dimension; NULL when it has none */
} ilap_dim;

typedef struct ilap_index_limit {
    int64_t
        count; /* valid values are `least` to count - 1; 0 when it indexes nothing of known size */
    const char *table; /* the tensor that sets the limit */
    int64_t least;
    bool is_loose; /* the graph may clamp or skip other values, so those may be valid too */
} ilap_index_limit;

/* What a graph needs of one free dimension. A size is 0 where it says nothing. */
typedef struct ilap_axis_needs {
    int64_t size, least, most;
    int64_t example; /* the size that it was exported with, where the file does not say which are
                        free */
    const char *capped_by; /* the table that sets `most` */
    bool is_batch, is_waveform;
} ilap_axis_needs;

typedef enum ilap_meaning {
    ILAP_MEANS_ANYTHING,
    ILAP_MEANS_SHAPE,        /* that `other` is reshaped to */
    ILAP_MEANS_IMAGE_SIZE,   /* that an image is resized to */
    ILAP_MEANS_LENGTHS,      /* of each sequence in the batch */
    ILAP_MEANS_TOTAL_LENGTH, /* of the past and the new tokens */
    ILAP_MEANS_LAST_POSITION,
    ILAP_MEANS_INDEX, /* into a free dimension: `other_axis` of `other` */
} ilap_meaning;

/* Of a clip, or of which values in a constant table count. */
typedef enum ilap_bound_side { ILAP_NO_BOUND, ILAP_LOWER_BOUND, ILAP_UPPER_BOUND } ilap_bound_side;

/* What a graph shows of an input, beyond what the model declares. */
typedef struct ilap_input_needs {
    size_t rank; /* of an input with no declared shape; 0 if the graph does not tell */
    ilap_axis_needs axes[ILAP_MAX_RANK];
    ilap_index_limit limit;
    ilap_meaning meaning;
    const struct ilap_port *other; /* may be NULL */
    size_t other_axis;
    ilap_bound_side bound;
    const ilap_tensor *vocabulary; /* the values that an encoder knows; or NULL */
    const ilap_tensor *compared;   /* a number that it is tested for; or NULL */
    const char *steers;            /* an operator whose amount of work its values decide; or NULL */
} ilap_input_needs;

/* An input or output, as the model declares it. */
typedef struct ilap_port {
    const char *name;
    const char *alias;      /* another name that the file has for it; or NULL */
    bool is_unnamed;        /* its name is only a number that an exporter gave it, as in "args_0" */
    const char *stands_for; /* a name that tells its role, where its own does not; or NULL */
    const char *not_tensor; /* "sequence", "map", ...; NULL for a tensor */
    bool optional;
    int32_t type;
    bool has_shape;
    size_t rank;
    ilap_dim dims[ILAP_MAX_RANK];
    ilap_quantization quantization;
    ilap_input_needs *needs; /* may be NULL; read it with ilap_needs_of() */
} ilap_port;
typedef ILAP_LIST(ilap_port) ilap_ports;

/* All zero for a model that declares nothing. */
typedef struct ilap_signature {
    bool is_declared;       /* the ports below are all that it has */
    ilap_ports inputs;      /* those that must be fed */
    ilap_ports overridable; /* inputs that have a default */
    ilap_ports outputs;
    size_t nodes;
    const char *weights; /* their type, as formats/weights.h names it; NULL if unknown */
    bool draws_random;
    bool sizes_outputs_late; /* an output's size is known only once a call has computed it */
    uint64_t positions;      /* the most tokens that a language model can hold; 0 for no limit */
    /* Of a language model that reads a text whole, and generates nothing: the most tokens that it
     * was trained on. Otherwise 0. */
    uint64_t encoder_context;
} ilap_signature;

/* Never NULL. */
/* Names are looked up by going through a list, which this keeps short. */
enum { ILAP_MOST_PORTS = 2000 };
/* For the inputs, or the outputs. The error continues a sentence that starts with the file's name.
 */
bool ilap_check_port_count(size_t count, ilap_error *error);

const ilap_input_needs *ilap_needs_of(const ilap_port *port);
/* The same, to be written to. They are made if the port has none. */
ilap_input_needs *ilap_needs_to_fill(ilap_arena *arena, ilap_port *port);

const ilap_port *ilap_find_port(const ilap_ports *ports, const char *name);
/* By either of its names. */
bool ilap_port_is_named(const ilap_port *port, const char *name);
/* Its name and shape, in which a free size is negative. */
ilap_tensor ilap_shape_of_port(const ilap_port *port);
/* Holds an input's values below the rows of a table that it indexes. */
void ilap_limit_to_table(ilap_arena *arena, ilap_port *port, const char *table, int64_t rows);
/* "int64[batch_size,128]" */
const char *ilap_format_port(ilap_arena *arena, const ilap_port *port);
