#include "suite/slurm_nodes.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "suite/slurm_commands.h"

double ilap_read_slurm_time_ns(const char *text) {
    double days = 0, parts[3] = {0};
    size_t count = 0;
    bool has_days = strchr(text, '-');
    char *end;
    if (!*text || text[strspn(text, "0123456789:-")]) return INFINITY;
    if (has_days) days = strtod(text, &end), text = end + (*end == '-');
    do {
        parts[count++] = strtod(text, &end);
        text = end + 1;
    } while (*end == ':' && count < ILAP_COUNT(parts));
    double seconds = has_days || count == 3
                         ? days * 86400 + parts[0] * 3600 + parts[1] * 60 + parts[2]
                         : parts[0] * 60 + parts[1];
    /* Slurm rounds up to whole minutes. */
    return seconds > 0 ? ceil(seconds / 60) * 60 * ILAP_S : INFINITY;
}

/* A mark after the state, such as "*" or "~", means that it does not answer or is powered off. */
static bool is_in_service(const char *state) {
    const char *working[] = {"idle", "mixed", "allocated"};
    return ilap_contains(&(ilap_strings){working, ILAP_COUNT(working), 0}, state);
}

ilap_slurm_nodes ilap_list_slurm_nodes(ilap_arena *arena, const char *clusters) {
    enum { NAME, PARTITION, STATE, SHARING, LONGEST, DEFAULT, SIZES, MEMORY, GRES, FEATURES, ALL };
    const char *words[] = {"--noheader", "--all", "--exact",
                           "--format=%N|%P|%T|%h|%l|%L|%s|%m|%G|%f"},
               *output;
    ilap_slurm_nodes nodes = {0};
    if (!ilap_slurm_call(arena, "sinfo", clusters, &(ilap_strings){words, ILAP_COUNT(words), 0},
                         &output, &(ilap_error){0}))
        return nodes;
    ilap_strings lines = ilap_split(arena, output, '\n');
    ILAP_EACH (line, &lines) {
        ilap_strings fields = ilap_split(arena, *line, '|');
        if (fields.count != ALL) continue;
        const char **field = fields.items;
        ilap_slurm_node node = {
            .name = field[NAME],
            .partition = ilap_strndup(arena, field[PARTITION], strcspn(field[PARTITION], "*")),
            .gres = field[GRES],
            .features = field[FEATURES],
            .oversubscribe = field[SHARING],
            .memory_mib = strtod(field[MEMORY], NULL),
            .longest_ns = ilap_read_slurm_time_ns(field[LONGEST]),
            .is_in_default_partition = ilap_ends_with(field[PARTITION], "*"),
            .takes_one_node_jobs = strtol(field[SIZES], NULL, 10) <= 1,
            .is_in_service = is_in_service(field[STATE])};
        node.default_ns = fmin(node.longest_ns, ilap_read_slurm_time_ns(field[DEFAULT]));
        ILAP_PUSH(arena, &nodes, node);
    }
    return nodes;
}

bool ilap_has_reservations(ilap_arena *arena, const char *clusters) {
    const char *words[] = {"--reservation"}, *output;
    return !ilap_slurm_call(arena, "sinfo", clusters, &(ilap_strings){words, 1, 0}, &output,
                            &(ilap_error){0}) ||
           strstr(output, "RESV_NAME");
}

/* FORCE:1 lets a job take a node from another, but not run beside it. */
bool ilap_is_shared_by_force(const ilap_slurm_node *node) {
    return ilap_starts_with(node->oversubscribe, "FORCE") &&
           !ilap_equal(node->oversubscribe, "FORCE:1");
}

/* "4", "16G": in multiples of `unit` if it has no letter. NAN for a word, such as "2g.10gb". */
static double read_amount(const char *text, double unit) {
    static const char letters[] = "KMGTP";
    char *end;
    double number = (double)strtoull(text, &end, 10);
    const char *letter = *end ? strchr(letters, toupper((unsigned char)*end)) : NULL;
    if (!isdigit((unsigned char)*text) || (*end && (!letter || end[1]))) return NAN;
    return number * (letter ? pow(1024, (double)(letter - letters + 1)) : unit);
}

typedef struct {
    const char *name, *type; /* the type may be NULL */
    double count;
} resource;

/* NAME[:TYPE][:COUNT]. A node's may have the flag no_consume, and its sockets in brackets. */
static resource read_resource(ilap_arena *arena, const char *text) {
    if (ilap_starts_with(text, "gres:") || ilap_starts_with(text, "gres/")) text += strlen("gres:");
    ilap_strings parts = ilap_split(arena, ilap_strndup(arena, text, strcspn(text, "(")), ':');
    resource found = {parts.items[0], NULL, 1};
    for (size_t i = 1; i < parts.count; i++) {
        double count = i + 1 == parts.count ? read_amount(parts.items[i], 1) : NAN;
        if (!isnan(count))
            found.count = count;
        else if (!ilap_equal(parts.items[i], "no_consume"))
            found.type = parts.items[i];
    }
    return found;
}

static bool has_gres(ilap_arena *arena, const ilap_slurm_node *node, const char *gres) {
    ilap_strings wanted = ilap_split(arena, gres, ','), owned = ilap_split(arena, node->gres, ',');
    ILAP_EACH (item, &wanted) {
        resource want = read_resource(arena, *item);
        if (!*want.name || strcasecmp(want.name, "none") == 0) continue;
        ILAP_EACH (own, &owned) {
            resource has = read_resource(arena, *own);
            if (ilap_equal(has.name, want.name) &&
                (!want.type || (has.type && strcasecmp(has.type, want.type) == 0)))
                want.count -= has.count;
        }
        if (want.count > 0) return false;
    }
    return true;
}

/* Reads "a&b" and "a|b", and no mix of them, brackets or counts. */
static bool has_features(ilap_arena *arena, const ilap_slurm_node *node, const char *constraint) {
    bool wants_any = strchr(constraint, '|');
    if (strpbrk(constraint, wants_any ? "&,()[]*!" : "()[]*!")) return true;
    ilap_strings owned = ilap_split(arena, node->features, ','),
                 wanted = ilap_split(arena, ilap_replace_char(arena, constraint, ',', '&'),
                                     wants_any ? '|' : '&');
    size_t met = 0;
    ILAP_EACH (feature, &wanted) met += ilap_contains(&owned, *feature);
    return wants_any ? met > 0 : met == wanted.count;
}

bool ilap_node_may_meet(ilap_arena *arena, const ilap_slurm_node *node,
                        const ilap_node_needs *needs) {
    const double mib = 1 << 20;
    bool lacks_memory = needs->memory && read_amount(needs->memory, mib) > node->memory_mib * mib;
    return node->takes_one_node_jobs && !lacks_memory &&
           (!needs->gres || has_gres(arena, node, needs->gres)) &&
           (!needs->constraint || has_features(arena, node, needs->constraint));
}
