#include "experiments/tune/installed.h"

#include <strings.h>

#include "core/base/text.h"
#include "measuring/runner/probe.h"
#include "plan/backend.h"
#include "plan/engine_choice.h"
#include "plan/variant_settings.h"

/* NULL if there is none. */
static const char *find_runtime(ilap_arena *arena, const ilap_engine *engine,
                                const ilap_assignments *settings) {
    ilap_error ignored;
    return ilap_find_library(arena, engine->library, ilap_location_of(engine, settings), &ignored);
}

/* A library that --runtime names outright is one engine's only: the first, if its name does not
 * tell. */
static bool is_installed(ilap_arena *arena, const ilap_engine *engine,
                         const ilap_engine_list *readers, const ilap_assignments *settings) {
    const char *found = find_runtime(arena, engine, settings);
    if (!found || engine->library->is_module) return found;
    ILAP_EACH (reader, readers)
        if (ilap_is_library_of((*reader)->library, found)) return *reader == engine;
    return engine == readers->items[0];
}

/* A setting that the user gave, and that this engine lacks while another of them has it. */
static const ilap_assignment *find_misfit(const ilap_engine *engine, const ilap_engine_list *all,
                                          const ilap_assignments *settings) {
    ILAP_EACH (given, settings) {
        if (given->source == ILAP_FROM_DEFAULT || ilap_setting_applies(given->setting, engine))
            continue;
        ILAP_EACH (other, all)
            if (given->setting != (*other)->location &&
                ilap_setting_applies(given->setting, *other))
                return given;
    }
    return NULL;
}

static ilap_engine_list list_readers(ilap_arena *arena, const ilap_model *model) {
    const ilap_engine *own = ilap_engine_for(model->format);
    ilap_engine_list readers = {0};
    ILAP_PUSH(arena, &readers, own);
    ILAP_EACH (engine, &ilap_engines)
        if (*engine != own && ilap_engine_loads(*engine, model->format))
            ILAP_PUSH(arena, &readers, *engine);
    return readers;
}

static void keep_usable(ilap_arena *arena, const ilap_engine_list *readers,
                        const ilap_assignments *settings, ilap_engine_list *engines,
                        ilap_strings *skipped) {
    ilap_strings reasons = {0};
    ILAP_EACH (engine, readers) {
        const ilap_assignment *misfit = find_misfit(*engine, readers, settings);
        const char *name = (*engine)->name;
        if (misfit)
            ILAP_PUSH(
                arena, &reasons,
                ilap_format(arena, "%s has no %s.", name, ilap_flag_of(arena, misfit->setting)));
        else if (!is_installed(arena, *engine, readers, settings))
            ILAP_PUSH(arena, &reasons,
                      ilap_format(arena, "%s was not found. %s", name, (*engine)->library->remedy));
        else
            ILAP_PUSH(arena, engines, *engine);
    }
    ILAP_EACH (reason, &reasons)
        if (engines->count) ilap_push_unique(arena, skipped, *reason);
}

bool ilap_choose_installed(ilap_arena *arena, const ilap_model *model,
                           const ilap_assignments *settings, ilap_engine_list *engines,
                           ilap_strings *skipped, ilap_error *error) {
    const ilap_assignment *asked = ilap_lookup(settings, &ilap_engine_setting);
    ilap_engine_list readers = list_readers(arena, model), named = {0};
    if (asked && !ilap_choose_engines(arena, asked, model, &named, error)) return false;
    ILAP_EACH (engine, &readers)
        if (asked && ilap_names_engine(asked, *engine)) ILAP_PUSH(arena, engines, *engine);
    if (!engines->count && readers.count > 1)
        keep_usable(arena, &readers, settings, engines, skipped);
    /* The plan then says what is missing. */
    if (!engines->count) ILAP_PUSH(arena, engines, readers.items[0]);
    ilap_use_stand_ins(arena, model, settings, &(ilap_assignments){0}, engines);
    return true;
}

static void add_device(ilap_arena *arena, ilap_listed_devices *devices, const ilap_fact *fact) {
    ILAP_EACH (known, devices) {
        if (!ilap_equal(known->name, fact->key)) continue;
        if (*fact->value) known->description = fact->value;
        return;
    }
    ILAP_PUSH(arena, devices, {fact->key, fact->value});
}

ilap_installed ilap_look_at_engine(ilap_arena *arena, const ilap_engine *engine,
                                   const ilap_assignments *settings, const char *scratch,
                                   bool wants_accelerators, ilap_strings *skipped) {
    const ilap_tuning *tuning = engine->tuning;
    ilap_backend backend = {engine, .library.path = find_runtime(arena, engine, settings)};
    ilap_installed found = {0};
    ilap_facts facts = {0};
    ilap_error error;
    if ((!tuning->device_setting && !tuning->offer) || !backend.library.path ||
        !ilap_prepare_backend(arena, &backend, scratch, &error) ||
        !ilap_probe(arena, &backend, settings, NULL, (ilap_worker_observer){0}, &facts, &error))
        return found;
    ILAP_EACH (fact, &facts)
        if (fact->kind == ILAP_FACT_DEVICE) add_device(arena, &found.devices, fact);
    ILAP_EACH (device, &found.devices) {
        if (!wants_accelerators || !tuning->device_setting ||
            strcasecmp(device->name, "cpu") == 0 ||
            (tuning->is_worth_trying && !tuning->is_worth_trying(device->name)))
            continue;
        if (!engine->probe_setting || ilap_probe(arena, &backend, settings, device->name,
                                                 (ilap_worker_observer){0}, &facts, &error))
            ILAP_PUSH(arena, &found.accelerators, device->name);
        else
            ilap_push_unique(arena, skipped,
                             ilap_format(arena, "%s on %s: %s", engine->name, device->name,
                                         ilap_trim(arena, error.message)));
    }
    return found;
}
