/* A chain of nodes on one ggml device, which `inferlap dispatch` times. It has no model file. */
#pragma once

#include "plan/variant.h"
#include "result/result.h"

/* Finds the headers and libraries that belong to the backend's own library, and compiles the
 * engine's adapter against them. The backend's version is conda's for a conda package, and else the
 * start of the libraries' hash, since a build's own number is often wrong. */
bool ilap_build_ggml_adapter(ilap_arena *arena, ilap_backend *backend, const char *scratch,
                             ilap_error *error);

extern const ilap_engine ilap_ggml;

/* For every engine that is built on ggml. */
void ilap_warn_of_missing_vectors(ilap_result *result, const ilap_variant *variant,
                                  const ilap_variant_result *measured);
