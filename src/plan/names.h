#pragma once

#include "plan/variant.h"

/* What stands for the setting in a name: "threads", "ngl". */
const char *ilap_label_of_setting(ilap_arena *arena, const ilap_setting *setting);

/* Gives each variant a short, unique name that shows what sets it apart, and its test. */
void ilap_name_variants(ilap_arena *arena, ilap_variant *variants, size_t count);
