#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* The lines below the tables: what ran, on what, with which inputs. */
void ilap_say_conditions(ilap_page *page, const ilap_result *result);

/* What the method had to go without there. */
void ilap_say_what_system_lacks(ilap_page *page, const ilap_host_record *host);

/* The one device that every variant asked for and got; NULL if there is none. */
const char *ilap_phrase_shared_device(ilap_arena *arena, const ilap_result *result);
