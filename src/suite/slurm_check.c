#include "suite/slurm_check.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "native.h"
#include "suite/settings.h"
#include "suite/slurm_nodes.h"
#include "suite/slurm_submit.h"

/* What Slurm would do with the jobs that have one set of needs. */
typedef struct {
    const char *flags;
    ilap_slurm_nodes nodes; /* those that may run them */
} prospect;

static const char *phrase_sharing(ilap_arena *arena, const ilap_slurm_node *node) {
    return ilap_format(arena,
                       "the partition '%s' has OverSubscribe=%s, which outranks --exclusive, so "
                       "other jobs may share the node and disturb the times. Choose another with "
                       "--partition.",
                       node->partition, node->oversubscribe);
}

const char *ilap_why_node_is_shared(ilap_arena *arena) {
    const char *partition = ilap_slurm_variable("SLURM_JOB_PARTITION");
    if (!partition) return NULL;
    ilap_slurm_nodes nodes = ilap_list_slurm_nodes(arena, NULL);
    ILAP_EACH (node, &nodes)
        if (ilap_equal(node->partition, partition) && ilap_is_shared_by_force(node))
            return phrase_sharing(arena, node);
    return NULL;
}

static void check_variables(const ilap_session *session) {
    ilap_result *result = session->result;
    for (char **pair = environ; *pair; pair++) {
        const char *name = ilap_pair_key(session->arena, *pair);
        if (ilap_is_kept_from_sbatch(name))
            ilap_warn(result, "unused_setting",
                      "%s is ignored, since inferlap decides that for its tasks.", name);
    }
    const char *exported = ilap_slurm_variable("SBATCH_EXPORT");
    if (!exported) return;
    ilap_strings names = ilap_split(session->arena, ilap_uppercase(session->arena, exported), ',');
    if (!ilap_contains(&names, "ALL"))
        ilap_warn(result, "task_differs",
                  "SBATCH_EXPORT keeps this shell's variables from the tasks, so they may find "
                  "other settings or runtimes than were checked here. Set it to ALL.");
}

/* A flag outranks sbatch's variable. */
static const char *need_of(const ilap_session *session, size_t job, const ilap_setting *setting,
                           const char *variable) {
    const ilap_assignment *given = ilap_slurm_need(session, job, setting);
    return given ? given->text : ilap_slurm_variable(variable);
}

/* `answer` is that of --test-only, which names the partition even where a site's plugin picks it.
 */
static ilap_slurm_nodes in_partitions(const ilap_session *session, size_t job, const char *answer,
                                      const ilap_slurm_nodes *all) {
    static const char lead[] = " in partition ";
    ilap_arena *arena = session->arena;
    const char *asked = need_of(session, job, &ilap_partition_setting, "SBATCH_PARTITION"),
               *chosen = strstr(answer, lead);
    ilap_strings names = asked ? ilap_split(arena, asked, ',') : (ilap_strings){0};
    if (chosen) {
        chosen += strlen(lead);
        chosen = ilap_strndup(arena, chosen, strcspn(chosen, " \n"));
        if (!ilap_contains(&names, chosen)) names = ilap_split(arena, chosen, ',');
    }
    ilap_slurm_nodes nodes = {0};
    ILAP_EACH (node, all)
        if (names.count ? ilap_contains(&names, node->partition) : node->is_in_default_partition)
            ILAP_PUSH(arena, &nodes, *node);
    return nodes;
}

static ilap_slurm_nodes that_may_meet(const ilap_session *session, size_t job,
                                      const ilap_slurm_nodes *all) {
    ilap_node_needs needs = {need_of(session, job, &ilap_gres_setting, "SBATCH_GRES"),
                             need_of(session, job, &ilap_constraint_setting, "SBATCH_CONSTRAINT"),
                             ilap_slurm_variable("SBATCH_MEM_PER_NODE")};
    ilap_slurm_nodes nodes = {0};
    ILAP_EACH (node, all)
        if (ilap_node_may_meet(session->arena, node, &needs))
            ILAP_PUSH(session->arena, &nodes, *node);
    return nodes;
}

/* --test-only leaves out the nodes that are down or reserved, which a real job would wait for. */
static bool may_come_later(ilap_arena *arena, const ilap_slurm_nodes *nodes) {
    ILAP_EACH (node, nodes)
        if (!node->is_in_service) return true;
    return nodes->count && ilap_has_reservations(arena, ilap_slurm_clusters());
}

static bool refuse_needs(ilap_arena *arena, const char *flags, const ilap_slurm_nodes *nodes,
                         ilap_error *error) {
    ilap_strings partitions = {0};
    ILAP_EACH (node, nodes) ilap_push_unique(arena, &partitions, node->partition);
    const char *names = ilap_join(arena, &partitions, ",");
    ilap_error_set(error,
                   "no node of the partition '%s' can run a job with %s%sits SBATCH_ variables",
                   names, flags, *flags ? " and " : "");
    return ILAP_HINT(error, "'sinfo -p %s -o \"%%N %%G %%f %%m %%s\"' shows what they have.",
                     names);
}

static bool try_needs(const ilap_session *session, size_t job, const ilap_slurm_nodes *all,
                      prospect *found, ilap_error *error) {
    ilap_arena *arena = session->arena;
    ilap_strings words = ilap_sbatch_flags(arena, session, job);
    ilap_result *result = session->result;
    const char *output, *needs = ilap_phrase_needs(session, job);
    ILAP_PUSH(arena, &words, "--test-only");
    ILAP_PUSH(arena, &words, "--wrap=true");
    bool would_start = ilap_slurm_call(arena, "sbatch", NULL, &words, &output, error);
    ilap_slurm_nodes members = in_partitions(session, job, output, all);
    *found = (prospect){needs, that_may_meet(session, job, &members)};
    if (would_start) return true;
    ilap_sbatch_failure failure = ilap_read_sbatch_failure(output);
    if (failure == ILAP_SBATCH_SUBMIT_LIMIT || failure == ILAP_SBATCH_CONTROLLER_FULL) return true;
    if (failure != ILAP_SBATCH_NO_NODE && failure != ILAP_SBATCH_NOT_NOW) return false;
    if (failure == ILAP_SBATCH_NO_NODE && members.count && !may_come_later(arena, &found->nodes))
        return refuse_needs(arena, needs, &members, error);
    ilap_warn(
        result, "no_node_now",
        "no node that is in service can run '%s' now, so Slurm may keep it waiting, or refuse "
        "it. 'sinfo -R' says why nodes are out.",
        session->suite.jobs.items[job].name);
    return true;
}

/* Slurm takes a job that asks for more time than its partition allows, and never starts it. */
static bool check_time(const ilap_session *session, size_t job, const ilap_slurm_nodes *nodes,
                       ilap_error *error) {
    const char *asked = ilap_slurm_variable("SBATCH_TIMELIMIT");
    ilap_result *result = session->result;
    const ilap_job_entry *entry = &result->jobs.items[job];
    double longest_ns = nodes->count ? 0 : INFINITY, limit_ns = longest_ns;
    ILAP_EACH (node, nodes) {
        longest_ns = fmax(longest_ns, node->longest_ns);
        limit_ns = fmax(limit_ns, node->default_ns);
    }
    if (asked) limit_ns = ilap_read_slurm_time_ns(asked);
    bool may_be_lifted =
        ilap_slurm_variable("SBATCH_QOS") || ilap_slurm_variable("SBATCH_RESERVATION");
    if (isfinite(limit_ns) && limit_ns > longest_ns && !may_be_lifted) {
        ilap_error_set(
            error,
            "SBATCH_TIMELIMIT=%s is more than the %.0f min that its partition allows, so "
            "it would never start",
            asked, longest_ns / ILAP_S / 60);
        return ILAP_HINT(error, "Ask for less, or name a QOS that lifts the limit in SBATCH_QOS.");
    }
    if (isfinite(entry->budget_ns) && entry->budget_ns >= limit_ns)
        ilap_warn(result, "time_limit",
                  "Slurm ends '%s' after %.0f min, and it may take longer. Raise SBATCH_TIMELIMIT, "
                  "or lower its time.",
                  entry->name, limit_ns / ILAP_S / 60);
    return true;
}

static bool check_jobs(const ilap_session *session, ilap_error *error) {
    ilap_arena *arena = session->arena;
    ilap_slurm_nodes all = ilap_list_slurm_nodes(arena, ilap_slurm_clusters());
    ILAP_LIST(prospect) tried = {0};
    ilap_result *result = session->result;
    ILAP_EACH (job, &session->to_do) {
        const ilap_suite_job *from = &session->suite.jobs.items[*job];
        const char *flags = ilap_phrase_needs(session, *job);
        prospect found = {0};
        ILAP_EACH (earlier, &tried)
            if (ilap_equal(earlier->flags, flags)) found = *earlier;
        bool is_new = !found.flags;
        if ((is_new && !try_needs(session, *job, &all, &found, error)) ||
            !check_time(session, *job, &found.nodes, error))
            return ILAP_CONTEXT(error, "%s: %s", from->place, from->name);
        if (!is_new) continue;
        ILAP_PUSH(arena, &tried, found);
        ILAP_EACH (node, &found.nodes)
            if (ilap_is_shared_by_force(node))
                ilap_warn(result, "shared_node", "%s", phrase_sharing(arena, node));
    }
    return true;
}

bool ilap_check_slurm(ilap_session *session, ilap_error *error) {
    ilap_arena *arena = session->arena;
    ILAP_EACH (given, &session->overrides) {
        if (!given->secret) continue;
        ilap_error_set(error, "%s cannot go with --slurm, which would keep its value in a script",
                       ilap_flag_of(arena, given->setting));
        return ILAP_HINT(error, "Put it in the suite's file, with a $VARIABLE for its value.");
    }
    if (!ilap_find_program(arena, "sbatch") || !ilap_find_program(arena, "squeue") ||
        !ilap_find_program(arena, "scancel")) {
        ilap_error_set(error, "--slurm needs sbatch, squeue and scancel on the PATH");
        return ILAP_HINT(error, "Run it on the cluster's login node.");
    }
    check_variables(session);
    return check_jobs(session, error);
}
