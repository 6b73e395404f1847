#pragma once

#include "report/page.h"

void ilap_say_help(ilap_page *page);
