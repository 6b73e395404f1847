/* Telling what a file is from its content. */
#pragma once

#include "formats/format.h"

/* Those of the registered engines, in the order in which they are tried. */
extern ilap_file_format_list ilap_file_formats;

/* NULL for any other file, and the error says what it is instead. */
const ilap_file_format *ilap_identify(const char *path, ilap_bytes file, ilap_error *error);

bool ilap_has_magic(ilap_bytes file, size_t offset, const char *magic);

/* The file's opening in lowercase, without a byte-order mark or leading space. Empty if it is not
 * text. */
void ilap_read_opening(ilap_bytes file, char *opening, size_t capacity);

/* Fails for what stands in for a file after a download went wrong: nothing, a Git LFS pointer, or a
 * web page. `wanted` is what it should have been, such as "the model". */
bool ilap_check_not_placeholder(const char *path, ilap_bytes file, const char *wanted,
                                ilap_error *error);
