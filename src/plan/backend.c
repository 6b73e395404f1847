#include "plan/backend.h"

#include "core/base/text.h"
#include "discovery/hash.h"
#include "discovery/places.h"
#include "plan/variant_settings.h"

const char *ilap_location_of(const ilap_engine *engine, const ilap_assignments *settings) {
    const char *where = engine->location ? ilap_text_of(settings, engine->location) : NULL;
    return where ? where : ilap_text_of(settings, &ilap_runtime_setting);
}

static const char *find_runtime(ilap_arena *arena, const ilap_plan *plan,
                                const ilap_variant *variant, ilap_error *error) {
    const ilap_engine *engine = variant->backend.engine;
    const char *where = ilap_location_of(engine, &variant->settings);
    if (!engine->library && !engine->find) return variant->model->file.path;
    for (const ilap_variant *earlier = plan->variants.items; earlier < variant; earlier++)
        if (earlier->backend.engine == engine &&
            ilap_equal(ilap_location_of(engine, &earlier->settings), where))
            return earlier->backend.library.path;
    return engine->find ? engine->find(arena, where, error)
                        : ilap_find_library(arena, engine->library, where, error);
}

bool ilap_find_backends(ilap_arena *arena, ilap_plan *plan, ilap_error *error) {
    ILAP_EACH (variant, &plan->variants)
        if (!(variant->backend.library.path = find_runtime(arena, plan, variant, error)))
            return false;
    return true;
}

bool ilap_prepare_backend(ilap_arena *arena, ilap_backend *backend, const char *scratch,
                          ilap_error *error) {
    const ilap_engine *engine = backend->engine;
    backend->library.sha256 = ilap_hash_file(arena, backend->library.path, error);
    if (!backend->library.sha256) return false;
    if (engine->library)
        backend->version = ilap_wheel_version(arena, engine->library, backend->library.path);
    if (engine->build_adapter) return engine->build_adapter(arena, backend, scratch, error);
    backend->adapter = engine->adapter ? ilap_own_file(arena, engine->adapter, error)
                                       : ilap_path_resolve(arena, backend->library.path);
    return backend->adapter != NULL;
}

bool ilap_prepare_backends(ilap_arena *arena, ilap_plan *plan, const char *scratch,
                           ilap_error *error) {
    ILAP_EACH (variant, &plan->variants) {
        ilap_backend *backend = &variant->backend;
        for (const ilap_variant *earlier = plan->variants.items; earlier < variant; earlier++)
            if (earlier->backend.engine == backend->engine &&
                ilap_equal(earlier->backend.library.path, backend->library.path))
                *backend = earlier->backend;
        if (!backend->adapter && !ilap_prepare_backend(arena, backend, scratch, error))
            return false;
    }
    return true;
}
