/* Providers' names. */
#pragma once

typedef struct ort_name {
    char text[64];
} ort_name;

ort_name ort_make_name(const char *text);
/* "vitisai", for "VitisAI" and "VitisAIExecutionProvider" too. */
ort_name ort_short_name(const char *name);
