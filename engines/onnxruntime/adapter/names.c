#include "names.h"

#include "library.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

ort_name ort_make_name(const char *text) {
    ort_name name;
    snprintf(name.text, sizeof name.text, "%s", text);
    return name;
}

ort_name ort_short_name(const char *name) {
    static const char *const aliases[][2] = {{"trt", "tensorrt"}, {"directml", "dml"}};
    ort_name shortened = {{0}};
    for (size_t i = 0; name[i] && i + 1 < sizeof shortened.text; i++)
        shortened.text[i] = (char)tolower((unsigned char)name[i]);
    char *suffix = strstr(shortened.text, "executionprovider");
    if (suffix) *suffix = '\0';
    for (size_t i = 0; i < sizeof aliases / sizeof aliases[0]; i++)
        if (ort_equal(shortened.text, aliases[i][0]))
            snprintf(shortened.text, sizeof shortened.text, "%s", aliases[i][1]);
    return shortened;
}
