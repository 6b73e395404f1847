#include "experiments/tune/rules.h"

#include <string.h>

#include "plan/command_settings.h"
#include "plan/offers.h"
#include "render/text/phrases.h"

static const char *find_wrong_output(ilap_arena *arena, const ilap_contender *contender,
                                     const ilap_contender *reference, const ilap_asked *asked) {
    const ilap_output_check *check = &contender->record->against_baseline;
    const char *figures = ilap_phrase_output_figures(arena, check, "cosine", "largest error"),
               *detail = figures ? figures : check->detail,
               *where = check->request ? ilap_format(arena, " for %s", check->request) : "",
               *more = detail ? ilap_format(arena, " (%s)", detail) : "";
    if (!check->against) return NULL;
    if (check->verdict == ILAP_INCOMPARABLE)
        return ilap_format(arena, "its output cannot be compared with the default's%s", more);
    if (check->unchecked.count)
        return ilap_format(arena, "it lacks the default's output '%s'", check->unchecked.items[0]);
    if (check->verdict == ILAP_UNCHECKED && !reference->record->has_unread_outputs)
        return "its outputs cannot be read, and the default's can";
    /* A model that draws random numbers differs even from itself. */
    if (check->verdict == ILAP_DIFFERS && !reference->feed->variant->model->signature.draws_random)
        return ilap_format(arena, "its output%s differs from the default's%s", where, more);
    ILAP_EACH (limit, &asked->limits)
        if (limit->kind == ILAP_OF_OUTPUT && check->verdict != ILAP_UNCHECKED &&
            check->verdict > limit->likeness)
            return ilap_format(arena, "its output%s breaks --limit output=%s%s", where, limit->text,
                               more);
    return NULL;
}

const char *ilap_find_offence(ilap_arena *arena, const ilap_contender *contender,
                              const ilap_contender *reference, const ilap_asked *asked) {
    const ilap_variant_record *record = contender->record;
    if (record->error && strstr(record->error, "timed out") &&
        !ilap_is_given(&contender->feed->variant->settings, ilap_timeout_setting.name))
        return ilap_format(arena, "%s; --timeout would give it longer", record->error);
    if (record->error) return record->error;
    if (record->fallback.asked && !reference->record->fallback.asked)
        return ilap_format(arena, "it fell back from %s: %s", record->fallback.asked,
                           record->fallback.reason ? record->fallback.reason
                                                   : "no cause was given");
    if (record->doubt && !reference->record->doubt)
        return ilap_format(arena, "it %s, so its time may mislead", record->doubt);
    return find_wrong_output(arena, contender, reference, asked);
}
