/* The inputs of Python and C targets, which declare none. A target gets those of the first ONNX
 * variant of its test, and whatever else the settings name. */
#pragma once

#include "inputs/feed.h"

/* NULL if the feed is no target's, or there is no ONNX variant. */
const ilap_feed *ilap_donor_of(const ilap_feed *feeds, size_t count, const ilap_feed *feed);

/* Whether a target takes this setting's input from its donor, and so has no more to do with it. */
bool ilap_is_left_to_donor(const ilap_feed *donor, const ilap_assignment *setting);

/* Adds an input of that name, unless the feed has it. Its port is the donor's, or else is open
 * until ilap_close_ports(). */
void ilap_add_target_input(ilap_arena *arena, ilap_feed *feed, const ilap_feed *donor,
                           const char *name);

/* Gives each open port the type and shape that suit what was given for it. */
bool ilap_close_ports(ilap_arena *arena, ilap_feed *feed, ilap_error *error);

/* Once all values are chosen: adds the donor's inputs that the feed lacks, in the donor's order. */
void ilap_inherit_inputs(ilap_arena *arena, ilap_feed *feed, const ilap_feed *donor);
