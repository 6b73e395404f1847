/* libcurl is loaded and not linked, so that a wheel can leave it to the system, whose certificates
 * and security updates it then has. */
#pragma once

#include <curl/curl.h>
#include <stdbool.h>

// clang-format off
#define CURL_FUNCTIONS(X) \
    X(easy_cleanup) X(easy_escape) X(easy_getinfo) X(easy_init) \
    X(easy_reset) X(easy_setopt) X(easy_strerror) X(free) \
    X(global_cleanup) X(global_init) X(multi_add_handle) X(multi_cleanup) \
    X(multi_info_read) X(multi_init) X(multi_remove_handle) X(multi_setopt) \
    X(multi_socket_action) X(multi_timeout) X(slist_append) X(slist_free_all) \
    X(url) X(url_cleanup) X(url_get) X(url_set)
// clang-format on

#define DECLARE_CURL_FUNCTION(name) __typeof__(curl_##name) *name;
extern struct curl_functions {
    CURL_FUNCTIONS(DECLARE_CURL_FUNCTION)
} curl;

/* False after telling the host why. */
bool load_curl(void);
