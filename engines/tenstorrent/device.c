/* A Tenstorrent card, which the Python engine opens for a target. */
#include "plan/device.h"
#include "core/base/text.h"
#include "engines/python/engine.h"

#define TENSTORRENT(more)                                                                          \
    .traits = ILAP_PER_VARIANT | (more), .engine = &ilap_python, .device = "tenstorrent"
#define BYTES .type = ILAP_VALUE_SIZE, .least = 0, .most = 0x1p40

static const ilap_setting dispatch_setting =
    ILAP_SETTING("dispatch", "CORES", "the cores that dispatch commands", .default_text = "worker",
                 .type = ILAP_VALUE_CHOICE, .choices = "eth|worker",
                 TENSTORRENT(ILAP_SWEEPS | ILAP_HELD_TO_FIRST));

static const ilap_setting *const setting_list[] = {
    &dispatch_setting,
    ILAP_LISTED(
        "dispatch_fallback", NULL, "if ETH dispatch fails, use WORKER, and label the variant so",
        .default_text = "false", .type = ILAP_VALUE_BOOL, TENSTORRENT(ILAP_FIRST_WORKER_ONLY)),
    ILAP_LISTED("num_command_queues", "N", "command queues: 1 or 2", .variable = "_NUM_CQS",
                .default_text = "1", ILAP_BETWEEN(ILAP_VALUE_INTEGER, 1, 2),
                TENSTORRENT(ILAP_SWEEPS)),
    ILAP_LISTED("l1_small_size", "SIZE", "the small L1 region (default: ttnn's)",
                .variable = "_L1_SMALL", BYTES, TENSTORRENT(ILAP_SWEEPS)),
    ILAP_LISTED("trace_region_size", "SIZE",
                "the room for traces, such as 192MiB (default: ttnn's)",
                .variable = "_TRACE_REGION", BYTES, TENSTORRENT(ILAP_SWEEPS)),
    ILAP_LISTED("worker_l1_size", "SIZE",
                "the L1 that a worker core may allocate (default: ttnn's)", BYTES,
                TENSTORRENT(ILAP_SWEEPS)),
    ILAP_LISTED("device_id", "N", "the card", .variable = "TT_DEVICE_ID", .default_text = "0",
                ILAP_COUNT_FROM(0), TENSTORRENT(ILAP_SWEEPS)),
    ILAP_LISTED("grid", "12x10", "the compute grid that the card must have, or fail",
                .type = ILAP_VALUE_GRID, TENSTORRENT(ILAP_TAKES_LIST)),
    NULL};
static const ilap_setting_group settings = {"Tenstorrent (with --device tenstorrent)",
                                            ILAP_SECTION_ENGINES, setting_list, "tenstorrent"};

/* Some versions of ttnn crash where there is no card. */
static void explain_failure(ilap_arena *arena, const char **message, const char **hint) {
    if (!ilap_starts_with(*message, "crashed") || ilap_list_folder(arena, "/dev/tenstorrent").count)
        return;
    *message = ilap_format(arena, "there is no Tenstorrent card, and it %s", *message);
    *hint = "Check that the driver is loaded, and that /dev/tenstorrent lists a card.";
}

const ilap_device ilap_tenstorrent = {.name = "tenstorrent",
                                      .settings = &settings,
                                      .traits = ILAP_EXCLUSIVE_DEVICE,
                                      .may_fall_back = &dispatch_setting,
                                      .explain_failure = explain_failure};
