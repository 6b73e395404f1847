#include "core/base/calendar.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

const char *ilap_format_moment(ilap_arena *arena, double seconds) {
    char text[32] = "";
    struct tm parts;
    time_t whole = (time_t)seconds;
    if (gmtime_r(&whole, &parts)) strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return ilap_strdup(arena, text);
}

static bool take_one_of(const char **at, const char *letters) {
    bool is_there = **at && strchr(letters, **at);
    *at += is_there;
    return is_there;
}

static bool take_number(const char **at, int digits, int least, int most, int *number) {
    for (*number = 0; digits && isdigit((unsigned char)**at); digits--)
        *number = 10 * *number + *(*at)++ - '0';
    return !digits && *number >= least && *number <= most;
}

/* Windows has neither strptime() nor timegm(). */
static bool take_date(const char **at, double *seconds) {
    int year, month, day, days = 0;
    if (!(take_number(at, 4, 1970, 2999, &year) && take_one_of(at, "-") &&
          take_number(at, 2, 1, 12, &month) && take_one_of(at, "-")))
        return false;
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const int lengths[] = {31, 28 + is_leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (!take_number(at, 2, 1, lengths[month - 1], &day)) return false;
    for (int i = 0; i < month - 1; i++) days += lengths[i];
    int earlier_leaps = (year - 1969) / 4 - (year - 1901) / 100 + (year - 1601) / 400;
    *seconds = 86400.0 * (365 * (year - 1970) + earlier_leaps + days + day - 1);
    return true;
}

static bool take_time(const char **at, double *seconds) {
    int hour, minute, second = 0;
    if (!(take_number(at, 2, 0, 23, &hour) && take_one_of(at, ":") &&
          take_number(at, 2, 0, 59, &minute)) ||
        (take_one_of(at, ":") && !take_number(at, 2, 0, 60, &second)))
        return false;
    *seconds += 3600 * hour + 60 * minute + second;
    double place = 1;
    if (take_one_of(at, "."))
        while (isdigit((unsigned char)**at)) *seconds += (*(*at)++ - '0') * (place /= 10);
    return true;
}

static bool take_zone(const char **at, double *seconds) {
    int sign = **at == '-' ? -1 : 1, hours, minutes = 0;
    if (take_one_of(at, "Zz") || !take_one_of(at, "+-")) return true;
    if (!take_number(at, 2, 0, 23, &hours)) return false;
    if ((take_one_of(at, ":") || **at) && !take_number(at, 2, 0, 59, &minutes)) return false;
    *seconds -= sign * (3600 * hours + 60 * minutes);
    return true;
}

bool ilap_parse_moment(const char *text, double *seconds) {
    return take_date(&text, seconds) &&
           (!take_one_of(&text, "Tt ") ||
            (take_time(&text, seconds) && take_zone(&text, seconds))) &&
           !*text && *seconds >= 0;
}
