/* What an engine knows for `tune`: the settings that are worth trying, and how a program sets them.
 */
#pragma once

#include "core/platform/system.h"
#include "plan/engine.h"
#include "plan/recipe.h"

/* Values to try, beside leaving the setting as it is. */
typedef struct ilap_offer {
    const char *path; /* as --sweep names it: "threads", "provider_option.prefer_nhwc" */
    ilap_strings values;
} ilap_offer;

/* As its adapter lists it. The description may be empty. */
typedef struct ilap_listed_device {
    const char *name, *description;
} ilap_listed_device;
typedef ILAP_LIST(ilap_listed_device) ilap_listed_devices;

/* One model on one device of one engine, and what has been offered for it. */
typedef struct ilap_occasion {
    ilap_arena *arena;
    const ilap_machine *machine;
    const ilap_model *model;
    const ilap_assignments *settings; /* the user's, which may still sweep */
    bool is_for_throughput;           /* so the batch and the streams multiply what is offered */
    ilap_listed_devices devices;
    ilap_listed_device device; /* "cpu" where none is named */
    ILAP_LIST(ilap_offer) offers;
} ilap_occasion;

/* Only the last is required. */
typedef struct ilap_tuning {
    /* Each listed device but the CPU is tried by this setting, with offers of its own. */
    const ilap_setting *device_setting;
    bool (*is_worth_trying)(const char *device);
    /* Threads on the CPU, the batch and streams are offered for every engine. */
    void (*offer)(ilap_occasion *occasion);
    /* Whether a value that was offered adds nothing beside a variant's other settings. */
    bool (*is_pointless)(const ilap_assignments *settings, const ilap_assignment *offered);
    void (*write_recipe)(ilap_recipe *recipe);
} ilap_tuning;

/* `values` are between commas. Does nothing where the user gave the setting. */
void ilap_offer_values(ilap_occasion *occasion, const char *path, const char *values);
/* For the CPU, and for a device that is the CPU by another name. */
void ilap_offer_threads(ilap_occasion *occasion);

bool ilap_is_on_cpu(const ilap_occasion *occasion);
/* Whether the user gave it, by any means. */
bool ilap_is_given(const ilap_assignments *settings, const char *path);
bool ilap_has_pointless_offer(const ilap_engine *engine, const ilap_assignments *settings);
