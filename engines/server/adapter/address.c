#include "address.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "kit.h"

#define SPACES " \t\r\n"
/* A shorter word is no secret, and hiding it would only garble a message. */
enum { SHORTEST_SECRET = 4, LONGEST_QUOTATION = 200 };

static CURLU *url;
static char *path, *host_name;
static bytes host_and_port;
static struct curl_slist *secrets;

static char *read_part(CURLUPart part, unsigned flags) {
    char *text = NULL;
    curl.url_get(url, part, &text, flags);
    return text;
}

static void keep_word(const char *text, size_t length) {
    char *word = strndup(text, length);
    if (word && length >= SHORTEST_SECRET) secrets = curl.slist_append(secrets, word);
    free(word);
}

/* A server may echo the token of "Bearer TOKEN" alone, or one value of a query. It may also spell
 * what is not ASCII in another way, and leave the stretches between. */
static void keep_secret(const char *text) {
    for (size_t length; text && *(text += strspn(text, SPACES "&=;")); text += length) {
        length = strcspn(text, SPACES "&=;");
        keep_word(text, length);
        for (size_t start = 0, end = 0; end <= length; end++) {
            if (end < length && (unsigned char)text[end] < 0x80) continue;
            if (end - start < length) keep_word(text + start, end - start);
            start = end + 1;
        }
    }
}

static const char *api_key(void) {
    const char *key = *setting("api_key_env") ? getenv(setting("api_key_env")) : NULL;
    return key ? key + strspn(key, SPACES) : NULL;
}

static void keep_secrets(void) {
    static const CURLUPart parts[] = {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY};
    const char *header;
    for (size_t i = 0; i < 2 * COUNT(parts); i++) {
        char *part = read_part(parts[i / 2], i % 2 ? CURLU_URLDECODE : 0);
        keep_secret(part);
        curl.free(part);
    }
    for (size_t i = 0; (header = host->setting("header", i)); i++) keep_secret(strchr(header, '='));
    keep_secret(api_key());
}

bool read_address(void) {
    url = curl.url();
    if (!url || curl.url_set(url, CURLUPART_URL, setting("address"), 0) != CURLUE_OK)
        return fail("In a password, write / as %2F, @ as %40 and # as %23.",
                    "%s is not a valid address", setting("shown_address"));
    path = read_part(CURLUPART_PATH, 0);
    host_name = read_part(CURLUPART_HOST, 0);
    if (!path || !host_name) return fail(NULL, "%s names no host", setting("shown_address"));
    /* The host that libcurl found would then be the start of the password. */
    if (strchr(path, '@'))
        return fail("In a password, write / as %2F.", "%s is not a valid address",
                    setting("shown_address"));
    for (size_t end = strlen(path); end && path[end - 1] == '/';) path[--end] = '\0';
    char *port = read_part(CURLUPART_PORT, 0);
    add_text(&host_and_port, "%s%s%s", host_name, port ? ":" : "", port ? port : "");
    curl.free(port);
    keep_secrets();
    return true;
}

void free_address(void) {
    curl.slist_free_all(secrets);
    free(host_and_port.data);
    curl.free(host_name);
    curl.free(path);
    curl.url_cleanup(url);
}

const char *address_path(void) { return path; }

const char *address_host(void) { return host_and_port.data; }

bool is_this_machine(void) {
    return strcasecmp(host_name, "localhost") == 0 || strcmp(host_name, "[::1]") == 0 ||
           strcmp(host_name, "0.0.0.0") == 0 ||
           (strncmp(host_name, "127.", 4) == 0 && !host_name[strspn(host_name, "0123456789.")]);
}

char *address_with_path(const char *other_path) {
    curl.url_set(url, CURLUPART_PATH, other_path, 0);
    return read_part(CURLUPART_URL, 0);
}

static bool is_given(const char *name) {
    const char *header;
    for (size_t i = 0; (header = host->setting("header", i)); i++)
        if (strncasecmp(header, name, strlen(name)) == 0 && header[strlen(name)] == '=')
            return true;
    return false;
}

/* With no value, libcurl leaves out its own header of that name. */
static void add_header(struct curl_slist **list, const char *name, size_t name_length,
                       const char *prefix, const char *value) {
    bytes line = {0};
    add_text(&line, "%.*s: %s%.*s", (int)name_length, name, prefix, (int)strcspn(value, "\r\n"),
             value);
    *list = curl.slist_append(*list, line.data);
    free(line.data);
}

static void add_own_header(struct curl_slist **list, const char *name, const char *prefix,
                           const char *value) {
    if (value && !is_given(name)) add_header(list, name, strlen(name), prefix, value);
}

struct curl_slist *list_headers(const char *content_type, const char *extra) {
    struct curl_slist *list = extra ? curl.slist_append(NULL, extra) : NULL;
    const char *header;
    for (size_t i = 0; (header = host->setting("header", i)); i++)
        add_header(&list, header, strcspn(header, "="), "", strchr(header, '=') + 1);
    add_own_header(&list, "Authorization", "Bearer ", api_key());
    add_own_header(&list, "Content-Type", "", content_type);
    /* Otherwise libcurl asks leave to send a large body, which costs a round trip. */
    add_own_header(&list, "Expect", "", "");
    return list;
}

/* 0 if none starts here. */
static size_t measure_secret(const char *at) {
    size_t longest = 0;
    for (const struct curl_slist *secret = secrets; secret; secret = secret->next)
        if (strlen(secret->data) > longest && strncmp(at, secret->data, strlen(secret->data)) == 0)
            longest = strlen(secret->data);
    /* A password is sent encoded, after this word. */
    return strncmp(at, "Basic ", 6) == 0 ? 6 + strcspn(at + 6, SPACES "\"'") : longest;
}

void add_quotation(bytes *to, const char *words) {
    size_t most = to->size + LONGEST_QUOTATION;
    for (words += strspn(words, SPACES); *words && to->size < most;) {
        size_t hidden = measure_secret(words), spaces = strspn(words, SPACES);
        if (hidden)
            add_text(to, "***");
        else if (!spaces || words[spaces])
            add_bytes(to, (unsigned char)*words < ' ' ? " " : words, 1);
        words += hidden ? hidden : spaces ? spaces : 1;
    }
    if (*words) add_text(to, "...");
}
