/* The one list of the engines and experiments that this build has. */
#pragma once

/* Once, before any setting is read. */
void ilap_register_all(void);

/* What to tell someone who has no runtime at all. */
extern const char ilap_how_to_get_a_runtime[];
