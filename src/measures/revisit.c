#include "measures/revisit.h"

#include "measures/figures.h"
#include "measures/gate.h"

void ilap_revisit(ilap_result *result, const ilap_asked *asked) {
    if (!asked->measures.count && !ilap_has_gate(asked)) return;
    ilap_arena scratch = {0};
    ilap_subjects subjects = ilap_list_subjects(&scratch, result);
    ilap_asked usual = ilap_usual_part(&scratch, asked, result->kind);
    ILAP_EACH (subject, &subjects)
        ilap_add_measures(result, subject, &usual, &subject->variant->measures);
    ilap_warn_of_missing_measures(result, &subjects, &usual);
    ilap_add_gate(result, result->kind, &subjects, asked);
    if (result->kind && result->kind->answer) result->kind->answer(result, asked);
    ilap_arena_free(&scratch);
}
