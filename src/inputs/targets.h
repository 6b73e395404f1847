/* The inputs of targets, which declare none. A target gets those of the first variant of its test
 * that declares its own, and whatever else the settings name. */
#pragma once

#include "inputs/feed.h"

/* That variant's feed; NULL if there is none, or `feed` is no target's. */
const ilap_feed *ilap_declared_feed_for(const ilap_feed *feeds, size_t count,
                                        const ilap_feed *feed);

/* Whether a target takes this setting's input from that feed, and so has no more to do with it. */
bool ilap_is_inherited(const ilap_feed *declared, const ilap_assignment *setting);

/* Adds an input of that name, unless the feed has it. Its port is the declared one, or else is open
 * until ilap_close_ports(). */
void ilap_add_target_input(ilap_arena *arena, ilap_feed *feed, const ilap_feed *declared,
                           const char *name);

/* Gives each open port the type and shape that suit what was given for it. */
bool ilap_close_ports(ilap_arena *arena, ilap_feed *feed, ilap_error *error);

/* Once all values are chosen: adds the declared inputs that the feed lacks, in their order. */
void ilap_inherit_inputs(ilap_arena *arena, ilap_feed *feed, const ilap_feed *declared);
