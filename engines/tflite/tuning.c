#include "engines/tflite/tuning.h"

static void write_recipe(ilap_recipe *r) {
    ilap_add_line(r, "from ai_edge_litert.interpreter import Interpreter");
    ilap_add_line(r, "interpreter = Interpreter(%s, num_threads=%s)", ilap_recipe_text(r, r->path),
                  ilap_take_setting(r, "threads"));
}

const ilap_tuning ilap_tflite_tuning = {.write_recipe = write_recipe};
