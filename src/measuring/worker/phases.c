#include "measuring/worker/phases.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "core/platform/channel.h"
#include "core/platform/clock.h"
#include "measuring/protocol/protocol.h"

enum { NAME_SLOTS = 4 * ILAP_MOST_PHASE_NAMES };

typedef struct {
    _Atomic uint64_t stamp; /* its number plus one, once the rest is written */
    uint64_t at_ns;
    uint32_t thread;
    uint16_t kind, name, since;
} slot;

static atomic_bool is_recording, has_too_many_names;
static slot ring[ILAP_MOST_CALL_EVENTS];
static _Atomic uint64_t written;
static uint64_t first_of_call, followed;

/* Phases that other threads were in when the call began. */
static struct {
    uint32_t thread;
    uint16_t name;
} ongoing[64];
static size_t ongoing_count;

static atomic_flag names_lock = ATOMIC_FLAG_INIT;
static ilap_arena names_arena;
static const char *names[ILAP_MOST_PHASE_NAMES + 1];
static _Atomic uint16_t name_count, name_slots[NAME_SLOTS];

static _Atomic uint32_t thread_count;
static _Thread_local uint32_t own_thread;

static ilap_arena arena; /* reused by every block */
static int (*tell_failure)(const char *message, const char *hint);
static ILAP_LIST(uint64_t) kept;

static void add_name(size_t index, const char *name) {
    while (atomic_flag_test_and_set(&names_lock)) sched_yield();
    uint16_t number = (uint16_t)(name_count + 1);
    if (number > ILAP_MOST_PHASE_NAMES) {
        has_too_many_names = true;
    } else if (!name_slots[index]) {
        names[number] = ilap_strdup(&names_arena, name);
        name_count = number;
        name_slots[index] = number;
    }
    atomic_flag_clear(&names_lock);
}

/* By content, since a caller may build names in one buffer. 0 when there is no room. */
static uint16_t number_of(const char *name) {
    size_t hash = 0;
    for (const char *at = name; *at; at++) hash = hash * 31 + (unsigned char)*at;
    for (;; hash++) {
        size_t index = hash % NAME_SLOTS;
        if (!name_slots[index]) add_name(index, name);
        uint16_t number = name_slots[index];
        if (!number || strcmp(names[number], name) == 0) return number;
    }
}

static uint32_t this_thread(void) {
    if (!own_thread) own_thread = ++thread_count;
    return own_thread;
}

static void record(ilap_event_kind kind, const char *name, const char *since, int64_t ago_ns) {
    if (!atomic_load_explicit(&is_recording, memory_order_relaxed) || !name) return;
    /* The clock is read on the phase's side of the work here, which then falls outside it. */
    uint64_t at_ns = kind == ILAP_EVENT_BEGIN ? 0 : ilap_now_ns() - (uint64_t)ago_ns;
    uint16_t number = number_of(name), since_number = since ? number_of(since) : 0;
    uint64_t index = atomic_fetch_add_explicit(&written, 1, memory_order_relaxed);
    slot *into = &ring[index % ILAP_MOST_CALL_EVENTS];
    into->thread = this_thread();
    into->kind = (uint16_t)kind;
    into->name = number;
    into->since = since_number;
    into->at_ns = kind == ILAP_EVENT_BEGIN ? ilap_now_ns() : at_ns;
    atomic_store_explicit(&into->stamp, index + 1, memory_order_release);
}

void ilap_begin_phase(const char *name) { record(ILAP_EVENT_BEGIN, name, NULL, 0); }

void ilap_end_phase(const char *name) { record(ILAP_EVENT_END, name, NULL, 0); }

void ilap_mark(const char *name, const char *since, int64_t ago_ns) {
    record(ILAP_EVENT_MARK, name, since, ago_ns);
}

void ilap_record_phases(int (*fail)(const char *message, const char *hint)) {
    tell_failure = fail;
    /* Touched now, so that no call pays for its pages. */
    for (size_t i = 0; i < ILAP_MOST_CALL_EVENTS; i++)
        atomic_store_explicit(&ring[i].stamp, 0, memory_order_relaxed);
    is_recording = true;
}

/* Waits for a writer that is midway. NULL if the ring has come round since. */
static const slot *event_at(uint64_t index) {
    const slot *from = &ring[index % ILAP_MOST_CALL_EVENTS];
    while (written - index <= ILAP_MOST_CALL_EVENTS) {
        if (atomic_load_explicit(&from->stamp, memory_order_acquire) == index + 1) return from;
        sched_yield();
    }
    return NULL;
}

static void follow(const slot *event) {
    size_t found = ongoing_count;
    for (size_t i = 0; i < ongoing_count; i++)
        if (ongoing[i].name == event->name &&
            (found == ongoing_count || ongoing[i].thread == event->thread))
            found = i;
    if (event->kind == ILAP_EVENT_END && found < ongoing_count && event->thread != this_thread())
        ongoing[found] = ongoing[--ongoing_count];
    if (event->kind != ILAP_EVENT_BEGIN || event->thread == this_thread() ||
        ongoing_count == ILAP_COUNT(ongoing))
        return;
    ongoing[ongoing_count].thread = event->thread;
    ongoing[ongoing_count++].name = event->name;
}

void ilap_start_phases_of_call(void) {
    first_of_call = atomic_load_explicit(&written, memory_order_relaxed);
    for (; thread_count > (own_thread != 0) && followed < first_of_call; followed++) {
        const slot *event = event_at(followed);
        if (event)
            follow(event);
        else
            ongoing_count = 0;
    }
    followed = first_of_call;
}

static bool refuse(const char *what, int limit) {
    char message[128];
    snprintf(message, sizeof message, "it records more than %d %s", limit, what);
    return !tell_failure(message, "Use fewer, coarser phases, under names that repeat.");
}

/* Another thread's phase may reach outside the call. A mark there keeps its time, to be noticed. */
static void keep_event(const slot *from, uint64_t start_ns, uint64_t end_ns) {
    uint64_t at_ns = from->kind == ILAP_EVENT_MARK
                         ? from->at_ns
                         : ILAP_MIN(ILAP_MAX(from->at_ns, start_ns), end_ns);
    uint64_t fields[] = {from->kind, from->name, from->since,
                         from->thread == this_thread() ? 0 : from->thread, at_ns - start_ns};
    for (size_t i = 0; i < ILAP_COUNT(fields); i++) ILAP_PUSH(&arena, &kept, fields[i]);
}

bool ilap_keep_phases_of_call(uint64_t start_ns, uint64_t end_ns) {
    if (!is_recording) return true;
    uint64_t last = written;
    ILAP_PUSH(&arena, &kept, ongoing_count + last - first_of_call);
    for (size_t i = 0; i < ongoing_count; i++)
        keep_event(
            &(slot){.thread = ongoing[i].thread, .kind = ILAP_EVENT_BEGIN, .name = ongoing[i].name},
            start_ns, end_ns);
    for (uint64_t index = first_of_call; index < last; index++) {
        const slot *event = event_at(index);
        if (!event) return refuse("phases in one call", ILAP_MOST_CALL_EVENTS / 2);
        keep_event(event, start_ns, end_ns);
    }
    return !has_too_many_names || refuse("names of phases and marks", ILAP_MOST_PHASE_NAMES);
}

void ilap_send_phases(void) {
    if (!is_recording) return;
    ilap_arena scratch = {0};
    ilap_buffer message = {.arena = &scratch};
    uint16_t count = name_count;
    ilap_begin_message(&message, ILAP_MSG_EVENTS);
    ilap_put_number(&message, count);
    for (size_t number = 1; number <= count; number++) ilap_put_string(&message, names[number]);
    ilap_put_numbers(&message, kept.items, kept.count);
    ilap_channel_write(message.data, message.size);
    ilap_arena_free(&scratch);
    kept.count = 0;
}
