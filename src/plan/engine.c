#include "plan/engine.h"

#include "formats/identify.h"

ilap_engine_list ilap_engines;

bool ilap_engine_loads(const ilap_engine *engine, const ilap_file_format *format) {
    for (size_t i = 0; format && i < ILAP_MOST_FORMATS; i++)
        if (engine->formats[i] == format) return true;
    return false;
}

const ilap_engine *ilap_engine_for(const ilap_file_format *format) {
    ILAP_EACH (engine, &ilap_engines)
        if (ilap_engine_loads(*engine, format)) return *engine;
    return NULL;
}

void ilap_add_engine(const ilap_engine *engine) {
    for (size_t i = 0; i < ILAP_MOST_FORMATS; i++)
        if (engine->formats[i] && !ilap_engine_for(engine->formats[i]))
            ILAP_PUSH(&ilap_registry_arena, &ilap_file_formats, engine->formats[i]);
    ILAP_PUSH(&ilap_registry_arena, &ilap_engines, engine);
    ilap_add_settings(engine->settings);
}

bool ilap_setting_applies(const ilap_setting *setting, const ilap_engine *engine) {
    return (!setting->engine || setting->engine == engine) &&
           !(engine->traits & setting->not_for_traits) &&
           (engine->traits & setting->engine_traits) == setting->engine_traits;
}
