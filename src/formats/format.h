/* A kind of model file, and a model that was read from one. */
#pragma once

#include "core/platform/files.h"
#include "formats/signature.h"

typedef struct ilap_hashed_file {
    const char *path, *sha256;
} ilap_hashed_file;

/* A file of weights that a model refers to. */
typedef struct ilap_external_file {
    const char *location; /* relative to the model's folder */
    uint64_t needed_bytes;
} ilap_external_file;

typedef struct ilap_model {
    const char *name;                      /* as the user gave it */
    const struct ilap_file_format *format; /* NULL if it has no file */
    const char *function;                  /* from FILE:FUNCTION; otherwise NULL */
    /* Of a server, with its secrets, which `name` has hidden; otherwise NULL. The second is what to
     * call it. */
    const char *address, *stem;
    ilap_strings
        for_adapter; /* what its adapter needs to know of the file, as "NAME=VALUE" settings */
    ilap_hashed_file file;
    ILAP_LIST(ilap_external_file) external_files;
    ILAP_LIST(ilap_hashed_file) data_files; /* those, once they are found */
    double size_bytes;                      /* of all its files */
    ilap_signature signature;
} ilap_model;

/* Only `name`, and `recognises` or `name_address`, are required. An error's message continues a
 * sentence that starts with the file's name. */
typedef struct ilap_file_format {
    const char *name; /* for messages: "an ONNX file" */
    const char *suffix;
    const char *folder_file; /* where a model is a folder: the file in it that stands for it */
    const char *target;      /* the language, where the model is the user's own code */
    bool has_functions;      /* a model may be named FILE:FUNCTION */
    /* For a kind of server: what to call the model at this address; NULL if it is of another kind.
     */
    const char *(*name_address)(ilap_arena *arena, const char *address);
    const char *address_ending; /* for a hint */

    /* The file is not empty. */
    bool (*recognises)(const char *path, ilap_bytes file);
    /* Checks the file, and gives the model its signature and its external files. */
    bool (*read)(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error);
    const char *external_word; /* for one of those in a message: "a part" */
    /* May add further external files. */
    bool (*read_external)(ilap_arena *arena, ilap_model *model, const ilap_external_file *external,
                          ilap_bytes file, ilap_error *error);
    /* How much of a file's name is the model's; 0 for all but its extension. */
    size_t (*stem_length)(const char *name);
} ilap_file_format;

typedef ILAP_LIST(const ilap_file_format *) ilap_file_format_list;

/* The next step for a file that is truncated or damaged. */
#define ILAP_GET_IT_AGAIN "Download, copy or export it again."
