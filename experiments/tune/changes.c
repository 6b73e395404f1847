#include "experiments/tune/changes.h"

#include "core/base/text.h"
#include "experiments/tune/space.h"

const char *ilap_phrase_changes(ilap_arena *arena, const ilap_notes *own, const ilap_notes *usual) {
    ilap_strings words = {0};
    ILAP_EACH (setting, own) {
        const char *theirs = ilap_find_note(usual, setting->name);
        if (!ilap_equal(setting->text, theirs ? theirs : ILAP_UNSET))
            ILAP_PUSH(arena, &words, ilap_format(arena, "%s=%s", setting->name, setting->text));
    }
    return words.count ? ilap_join(arena, &words, " ") : NULL;
}

const char *ilap_phrase_candidate(ilap_arena *arena, const ilap_tune_record *tune,
                                  const ilap_candidate *own) {
    const char *changes =
        ilap_phrase_changes(arena, &own->settings, &tune->candidates.items[0].settings);
    return own == tune->candidates.items ? "the default" : changes ? changes : own->name;
}
