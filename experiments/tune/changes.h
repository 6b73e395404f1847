/* How a candidate's settings differ from the default's. */
#pragma once

#include "result/tuning.h"

/* "threads=1 spinning=false"; NULL if none differs. */
const char *ilap_phrase_changes(ilap_arena *arena, const ilap_notes *own, const ilap_notes *usual);
/* The same, or "the default", or else its name. */
const char *ilap_phrase_candidate(ilap_arena *arena, const ilap_tune_record *tune,
                                  const ilap_candidate *own);
