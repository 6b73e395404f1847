/* The lines that give a variant's settings to its engine, in the engine's own API. */
#pragma once

#include "formats/format.h"
#include "plan/values.h"

typedef struct ilap_recipe {
    ilap_arena *arena;
    const ilap_model *model;
    const char *path;      /* of the model */
    ilap_assignments left; /* the settings that no line has yet */
    ilap_strings shapes;   /* "INPUT=1, 128", as it was measured */
    const char *language;  /* "python" unless the engine changes it */
    ilap_strings lines;
} ilap_recipe;

void ilap_add_line(ilap_recipe *recipe, const char *format, ...) ILAP_PRINTF(2);

/* These take a setting out of those that are left. One that is never taken is named in a comment.
 */
/* Its value, or NULL. */
const char *ilap_take_setting(ilap_recipe *recipe, const char *name);
const char *ilap_take_key(ilap_recipe *recipe, const char *name, const char *key);
/* Each "KEY=VALUE" of a keyed one. */
ilap_strings ilap_take_pairs(ilap_recipe *recipe, const char *name);

/* In double quotes, as Python reads it back. */
const char *ilap_recipe_text(ilap_recipe *recipe, const char *text);
/* {"KEY": "VALUE", ...} */
const char *ilap_recipe_map(ilap_recipe *recipe, const ilap_strings *pairs);
