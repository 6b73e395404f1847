#include "measures/revisit.h"

#include "measures/figures.h"
#include "measures/gate.h"

void ilap_revisit(ilap_result *result, const ilap_asked *asked) {
    if (!asked->measures.count && !ilap_has_gate(asked)) return;
    ilap_arena scratch = {0};
    ilap_subjects subjects = ilap_list_subjects(&scratch, result);
    ILAP_EACH (subject, &subjects)
        ilap_add_measures(result, subject, asked, &subject->variant->measures);
    ilap_warn_of_missing_measures(result, &subjects, asked);
    ilap_add_gate(result, &subjects, asked);
    ilap_arena_free(&scratch);
}
