/* The settings that a plan's candidates differ in. */
#pragma once

#include "experiments/tune/guide.h"
#include "plan/variant.h"
#include "result/variant.h"

/* Of a setting that is left to the engine. */
#define ILAP_UNSET "default"

typedef struct ilap_spot {
    ilap_notes settings; /* its value of each of those that its engine has, by its --sweep name */
    size_t changes;      /* those that are not the default's */
    size_t reference; /* the first candidate that does the same work, whose outputs it must give */
} ilap_spot;

typedef struct ilap_space {
    ilap_spot *spots; /* one for each variant */
    ilap_places places;
} ilap_space;

/* Also gives each amount of work a test of its own. */
ilap_space ilap_map_space(ilap_arena *arena, ilap_plan *plan);
