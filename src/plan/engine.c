#include "plan/engine.h"

#include "formats/identify.h"

ilap_engine_list ilap_engines;

void ilap_add_engine(const ilap_engine *engine) {
    ILAP_PUSH(&ilap_registry_arena, &ilap_engines, engine);
    if (engine->format) ILAP_PUSH(&ilap_registry_arena, &ilap_file_formats, engine->format);
    if (engine->other_format)
        ILAP_PUSH(&ilap_registry_arena, &ilap_file_formats, engine->other_format);
    ilap_add_settings(engine->settings);
}

const ilap_engine *ilap_engine_for(const ilap_file_format *format) {
    ILAP_EACH (engine, &ilap_engines)
        if ((*engine)->format == format || (format && (*engine)->other_format == format))
            return *engine;
    return NULL;
}

bool ilap_setting_applies(const ilap_setting *setting, const ilap_engine *engine) {
    return (!setting->engine || setting->engine == engine) &&
           (engine->traits & setting->engine_traits) == setting->engine_traits;
}
