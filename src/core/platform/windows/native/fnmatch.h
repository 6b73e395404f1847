#pragma once

enum { FNM_NOMATCH = 1, FNM_PERIOD = 4, FNM_CASEFOLD = 16 };

/* Knows *, ? and [a-z]. A backslash is a letter like any other. */
int fnmatch(const char *pattern, const char *text, int flags);
