/* What a model takes and gives, whatever its format. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"
#include "inferlap/adapter.h"

typedef struct ilap_dim {
    int64_t size;     /* negative when free */
    const char *name; /* of a free dimension; NULL when it has none */
} ilap_dim;

/* An input or output, as the model declares it. */
typedef struct ilap_port {
    const char *name;
    const char *not_tensor; /* "sequence", "map", ...; NULL for a tensor */
    bool optional;
    int32_t type;
    bool has_shape;
    size_t rank;
    ilap_dim dims[ILAP_MAX_RANK];
} ilap_port;
typedef ILAP_LIST(ilap_port) ilap_ports;

typedef struct ilap_index_limit {
    int64_t count; /* valid values are 0 to count - 1; 0 when it indexes nothing of known size */
    const char *table; /* the tensor that sets the limit */
} ilap_index_limit;

/* All zero for a model that declares nothing. */
typedef struct ilap_signature {
    bool is_declared;       /* the ports below are all that it has */
    ilap_ports inputs;      /* those that must be fed */
    ilap_ports overridable; /* inputs that have a default */
    ilap_ports outputs;
    size_t nodes;
    bool draws_random;
    uint64_t positions; /* the most tokens that a language model can hold; 0 for no limit */
    /* A limit can take a search of the whole graph, so it is found only when asked for. */
    ilap_index_limit (*find_limit)(ilap_arena *arena, const void *graph, const char *input);
    const void *graph; /* the format's own */
} ilap_signature;

/* The values that an input can take without indexing past the end of a table. */
ilap_index_limit ilap_find_index_limit(ilap_arena *arena, const ilap_signature *signature,
                                       const char *input);

const ilap_port *ilap_find_port(const ilap_ports *ports, const char *name);
/* "int64[batch_size,128]" */
const char *ilap_format_port(ilap_arena *arena, const ilap_port *port);
