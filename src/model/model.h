/* A model file, checked before anything is measured. */
#pragma once

#include "model/gguf.h"
#include "model/identify.h"
#include "model/onnx.h"

typedef struct ilap_hashed_file {
    const char *path, *sha256;
} ilap_hashed_file;

typedef struct ilap_model {
    const char *name; /* as the user gave it */
    ilap_model_kind kind;
    const char *function; /* from FILE.py:FUNCTION; otherwise NULL */
    ilap_hashed_file file;
    ILAP_LIST(ilap_hashed_file) data_files; /* weights kept beside it */
    double size_bytes;                      /* of all those files */
    ilap_graph graph;                       /* empty unless it is ONNX */
    ilap_gguf gguf;
} ilap_model;

/* Finds the file, downloading an hf: name if need be, and reads what it is. NULL on failure. */
ilap_model *ilap_open_model(ilap_arena *arena, const char *name, ilap_error *error);

/* Fills in the hashes. Apart from opening, since it is slow and mistakes should show first. */
bool ilap_hash_model(ilap_arena *arena, ilap_model *model, ilap_error *error);
