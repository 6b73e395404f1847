#include "gather.h"

#include "kit.h"
#include "links.h"

static file_path gathered;

const char *oga_path_to_load(const char *path) { return *gathered.text ? gathered.text : path; }

bool oga_gather_model(void) {
    const char *from = setting("model_folder"), *name;
    bool has_link = false;
    for (size_t i = 0; (name = host->setting("model_file", i)); i++)
        has_link |= !lies_below(join_path(from, name).text, from);
    if (!has_link || !*setting("scratch")) return true;
    file_path to = join_path(setting("scratch"), "model");
    for (size_t i = 0; (name = host->setting("model_file", i)); i++)
        if (!gather_file(from, to.text, name)) return false;
    gathered = join_path(to.text, "genai_config.json");
    return true;
}
