/* What the adapters for llama.cpp and ggml share.
 *
 * Those libraries pass structs by value and change them between builds, so inferlap compiles these
 * sources against the user's own headers. It defines HEADER_HAS_x for each identifier x that is
 * asked about in them and stands in the headers. */
#pragma once

#include "kit.h"

#include <ggml-backend.h>
