#include "meeting.h"

#include <stdlib.h>
#include <time.h>

#include "address.h"
#include "causes.h"
#include "kit.h"

/* Unless --wait is given. */
enum { STARTING_MS = 2000, SILENT_MS = 10000, LOADING_MS = 600000, PAUSE_MS = 100 };

static long waited_ms(void) {
    static struct timespec start;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!start.tv_sec && !start.tv_nsec) start = now;
    return (long)(now.tv_sec - start.tv_sec) * 1000 + (now.tv_nsec - start.tv_nsec) / 1000000;
}

static long patience_ms(long usual_ms) {
    return setting_number("wait_ms") ? setting_number("wait_ms") : usual_ms;
}

static bool pause_within(long usual_ms) {
    if (waited_ms() >= patience_ms(usual_ms)) return false;
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_MS * 1000000L}, NULL);
    return true;
}

bool wait_for_start(void) { return pause_within(STARTING_MS); }

bool wait_for_loading(const reply *latest) {
    /* A --timeout that the user gave is the longest that a load may take. */
    long usual_ms = was_given("timeout") ? setting_number("timeout_ms") : LOADING_MS;
    return pause_within(usual_ms) ||
           fail("If it takes longer to load, raise --wait.", "it was not ready after %.3g s: %s",
                (double)patience_ms(usual_ms) / 1000, text_of(&latest->cause));
}

bool ask_when_ready(call *c, const char *path) {
    const reply *r = &c->exchange.reply;
    request *sent = make_request(path, (bytes){0}, NULL, NULL);
    long silent_ms = patience_ms(was_given("timeout") ? setting_number("timeout_ms") : SILENT_MS);
    bool goes_on = true;
    waited_ms();
    while (goes_on && !make_call(c, NULL, sent, silent_ms) &&
           (r->code != CURLE_OK || r->status == 503)) {
        if (r->code == CURLE_OK)
            goes_on = wait_for_loading(r);
        else if (r->code == CURLE_OPERATION_TIMEDOUT)
            goes_on = fail("If it is still loading, raise --wait.", "%s", text_of(&r->cause));
        else
            goes_on = ((r->code == CURLE_COULDNT_CONNECT || setting_number("wait_ms")) &&
                       r->code != CURLE_PEER_FAILED_VERIFICATION && wait_for_start()) ||
                      fail_with(r);
    }
    let_go(sent);
    return goes_on;
}

void note_server(const char *name, const char *version) {
    const char *notes[][2] = {{"server_name", name}, {"server_version", version}};
    for (size_t i = 0; i < COUNT(notes); i++) {
        bytes quoted = {0};
        add_quotation(&quoted, notes[i][1] ? notes[i][1] : "");
        if (quoted.size) host->note(notes[i][0], quoted.data);
        free(quoted.data);
    }
}
