#include "engines/executorch/tuning.h"

static void write_recipe(ilap_recipe *r) {
    ilap_add_line(r, "from executorch.extension.pybindings import portable_lib");
    ilap_add_line(r, "from executorch.runtime import Runtime");
    ilap_add_line(r, "portable_lib._unsafe_reset_threadpool(%s)", ilap_take_setting(r, "threads"));
    ilap_add_line(r, "program = Runtime.get().load_program(%s)", ilap_recipe_text(r, r->path));
}

const ilap_tuning ilap_executorch_tuning = {.write_recipe = write_recipe};
