/* --engine: which engines run each model. */
#pragma once

#include "plan/engine.h"

/* Refuses a name that is no engine's. For the setting's `check`. */
bool ilap_check_engine_name(ilap_arena *arena, const char *key, const char *name,
                            ilap_error *error);

bool ilap_names_engine(const ilap_assignment *asked, const ilap_engine *engine);

/* Those of `asked` that load the model, or else its format's own. `asked` may be NULL. Fails where
 * a variant's own flag names an engine that cannot load it. */
bool ilap_choose_engines(ilap_arena *arena, const ilap_assignment *asked, const ilap_model *model,
                         ilap_engine_list *chosen, ilap_error *error);

/* Replaces each engine that has a stand-in for the model, and keeps none twice. */
void ilap_use_stand_ins(ilap_arena *arena, const ilap_model *model, const ilap_assignments *shared,
                        const ilap_assignments *own, ilap_engine_list *engines);

/* Fails if `asked` names an engine that loads none of these formats. */
bool ilap_check_engines_are_used(ilap_arena *arena, const ilap_assignment *asked,
                                 const ilap_file_format_list *formats, ilap_error *error);
