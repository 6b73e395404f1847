/* Writing a file so that a reader sees the old content or the new, never a part. */
#pragma once

#include "core/base/error.h"

/* Whether ilap_save() could write here. Changes nothing. */
bool ilap_check_writable(const char *path, ilap_error *error);

/* Keeps an existing file's permissions, and writes through a symbolic link. A pipe or a device is
 * written directly. */
bool ilap_save(const char *path, const void *data, size_t size, ilap_error *error);

/* The same; but if that fails it saves to a new file in the temporary folder, which the hint names.
 */
bool ilap_save_or_rescue(const char *path, const char *suffix, const void *data, size_t size,
                         ilap_error *error);

/* That second step alone. Always false. */
bool ilap_rescue(const char *suffix, const void *data, size_t size, ilap_error *error);

/* Gives a file that another program wrote its final name, once it is on the disk. Sets errno on
 * failure. */
bool ilap_put_in_place(const char *finished, const char *path);

/* Writes everything, across interruptions. Sets errno on failure. */
bool ilap_write_all(int fd, const void *data, size_t size);

const char *ilap_temporary_folder(void);
