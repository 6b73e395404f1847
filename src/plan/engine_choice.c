#include "plan/engine_choice.h"

#include <strings.h>

#include "core/base/suggest.h"
#include "core/base/text.h"

static const ilap_engine *engine_named(const char *name) {
    ILAP_EACH (engine, &ilap_engines)
        if ((*engine)->formats[0] && strcasecmp((*engine)->name, name) == 0) return *engine;
    return NULL;
}

bool ilap_check_engine_name(ilap_arena *arena, const char *key, const char *name,
                            ilap_error *error) {
    ilap_strings known = {0};
    (void)key;
    if (engine_named(name)) return true;
    ILAP_EACH (engine, &ilap_engines)
        if ((*engine)->formats[0] && !(*engine)->formats[0]->target &&
            !(*engine)->formats[0]->name_address)
            ILAP_PUSH(arena, &known, (*engine)->name);
    ilap_error_set(error, "there is no engine named '%s'", name);
    return ilap_hint_names(error, name, &known, "The engines are");
}

bool ilap_names_engine(const ilap_assignment *asked, const ilap_engine *engine) {
    ILAP_EACH (name, &asked->sweep)
        if (engine_named(*name) == engine) return true;
    return false;
}

/* `what` is a model's name, or words for several. */
static bool refuse(ilap_arena *arena, const ilap_assignment *asked, const ilap_engine *engine,
                   const char *what, ilap_error *error) {
    ilap_strings kinds = {0};
    for (size_t i = 0; i < ILAP_MOST_FORMATS && engine->formats[i]; i++)
        ILAP_PUSH(arena, &kinds, engine->formats[i]->name);
    ilap_error_set(error, "%s: %s cannot load %s", asked->origin, engine->name, what);
    return ILAP_HINT(error, "It takes %s. To compare engines across formats, name a file in each.",
                     ilap_join(arena, &kinds, " or "));
}

bool ilap_choose_engines(ilap_arena *arena, const ilap_assignment *asked, const ilap_model *model,
                         ilap_engine_list *chosen, ilap_error *error) {
    for (size_t i = 0; asked && i < asked->sweep.count; i++) {
        const ilap_engine *engine = engine_named(asked->sweep.items[i]);
        if (ilap_engine_loads(engine, model->format))
            ILAP_PUSH(arena, chosen, engine);
        else if (asked->source == ILAP_FROM_VARIANT)
            return refuse(arena, asked, engine, model->name, error);
    }
    if (!chosen->count) ILAP_PUSH(arena, chosen, ilap_engine_for(model->format));
    return true;
}

void ilap_use_stand_ins(ilap_arena *arena, const ilap_model *model, const ilap_assignments *shared,
                        const ilap_assignments *own, ilap_engine_list *engines) {
    ilap_assignments settings = {0};
    ilap_engine_list used = {0};
    ILAP_EACH (given, shared) ILAP_PUSH(arena, &settings, *given);
    ILAP_EACH (given, own) ilap_replace(arena, &settings, given);
    ILAP_EACH (engine, engines) {
        const ilap_engine *other =
                              (*engine)->stand_in ? (*engine)->stand_in(model, &settings) : NULL,
                          *chosen = other ? other : *engine;
        bool is_new = true;
        ILAP_EACH (earlier, &used) is_new &= *earlier != chosen;
        if (is_new) ILAP_PUSH(arena, &used, chosen);
    }
    *engines = used;
}

bool ilap_check_engines_are_used(ilap_arena *arena, const ilap_assignment *asked,
                                 const ilap_file_format_list *formats, ilap_error *error) {
    ILAP_EACH (name, &asked->sweep) {
        const ilap_engine *engine = engine_named(*name);
        ilap_strings kinds = {0};
        bool is_used = false;
        ILAP_EACH (format, formats) {
            is_used |= ilap_engine_loads(engine, *format);
            ilap_push_unique(arena, &kinds, (*format)->name);
        }
        if (!is_used)
            return refuse(arena, asked, engine,
                          kinds.count ? ilap_join(arena, &kinds, " or ") : "this command's graph",
                          error);
    }
    return true;
}
