/* A form describes a C type of the result: how it lies in memory, and what its JSON may be. The
 * writer, the reader and the published schema all follow from the forms.
 *
 * A field that does not apply is absent: NULL for text and for a list's items, NaN for a number,
 * and false for a switch. A record is absent when all its fields are, choices aside. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

typedef enum ilap_form_kind {
    ILAP_FORM_TEXT,   /* const char * */
    ILAP_FORM_NUMBER, /* double */
    ILAP_FORM_SWITCH, /* bool */
    ILAP_FORM_ANSWER, /* ilap_answer */
    ILAP_FORM_CHOICE, /* an enumeration */
    ILAP_FORM_VALUE,  /* ilap_value */
    ILAP_FORM_RECORD, /* a struct */
    ILAP_FORM_LIST,   /* ILAP_LIST */
    ILAP_FORM_MAP,    /* ILAP_LIST of structs that each start with their name */
    ILAP_FORM_RESULT, /* a pointer to another ilap_result */
    ILAP_FORM_OWN,    /* ilap_own */
} ilap_form_kind;

/* For a boolean that is written even when it is false. */
typedef enum ilap_answer { ILAP_UNANSWERED, ILAP_NO, ILAP_YES } ilap_answer;

/* A value of any type, such as a setting's. */
typedef struct ilap_value {
    const char *json;
} ilap_value;

enum {
    ILAP_REQUIRED = 1,
    ILAP_EVEN_EMPTY = 2, /* written even when it has nothing in it */
    ILAP_IS_SAMPLES = 4, /* left out of a suite's index */
};

typedef struct ilap_field {
    const char *key;
    size_t offset, size;
    const struct ilap_form *form;
    unsigned flags;
    const char *needs; /* keys that must be there if this one is, between spaces */
} ilap_field;

typedef struct ilap_form {
    ilap_form_kind kind;
    size_t size;
    const char *name, *description;  /* in the schema; may be NULL */
    const ilap_field *fields;        /* an empty one ends them */
    const struct ilap_form *item;    /* of a list; of a map's values; or that a value must have */
    size_t entry_size, value_offset; /* of a map's structs */
    const char *const *choices;      /* NULL ends them */
    double least, most;              /* no bounds if `most` is 0 */
    bool zero_is_absent, may_be_null;
} ilap_form;

/* The fields that an experiment adds to a record. In JSON they stand among the record's own. */
typedef struct ilap_own {
    const ilap_form *form;
    void *record;
} ilap_own;

/* A row of a record's table: the member, its form, and perhaps flags and needs. */
#define ILAP_FIELD_AS(key, type, member, ...)                                                      \
    {key, offsetof(type, member), sizeof(((type *)0)->member), __VA_ARGS__}
#define ILAP_FIELD(type, member, ...) ILAP_FIELD_AS(#member, type, member, __VA_ARGS__)

#define ILAP_RECORD(type, name, description, ...)                                                  \
    {                                                                                              \
        ILAP_FORM_RECORD, sizeof(type), name, description, (const ilap_field[]) {                  \
            __VA_ARGS__, {0}                                                                       \
        }                                                                                          \
    }
/* The form of an experiment's own record, when that is one field with this key. */
#define ILAP_ONLY_FIELD(key, type, form) ILAP_RECORD(type, NULL, NULL, {key, 0, sizeof(type), form})
#define ILAP_LIST_OF(form)                                                                         \
    (&(const ilap_form){ILAP_FORM_LIST, sizeof(ilap_strings), .item = (form)})
#define ILAP_MAP_OF(type, offset, form)                                                            \
    (&(const ilap_form){ILAP_FORM_MAP, sizeof(ilap_strings), .item = (form),                       \
                        .entry_size = sizeof(type), .value_offset = (offset)})
#define ILAP_ONE_OF(names) (&(const ilap_form){ILAP_FORM_CHOICE, sizeof(int), .choices = (names)})

/* An amount is a time, a size or a count, and a positive one is absent when it is 0. */
extern const ilap_form ilap_text, ilap_texts, ilap_real, ilap_amount, ilap_positive, ilap_sample,
    ilap_switch, ilap_yes_or_no, ilap_any;

/* A place in memory, with its form. */
typedef struct ilap_slot {
    const ilap_form *form; /* NULL for no place */
    void *at;
    const ilap_field *field; /* NULL unless it is a record's */
} ilap_slot;

/* A record's fields, with an experiment's own among them. Past the last, the form is NULL. */
ilap_slot ilap_field_of(ilap_slot record, size_t index);
ilap_slot ilap_field_named(ilap_slot record, const char *key);
/* Likewise a list's items, or a map's values. */
ilap_slot ilap_item_of(ilap_slot list, size_t index);
/* The name that goes with one of a map's values. */
const char **ilap_name_of(ilap_slot map, ilap_slot value);
/* Gives a list or a map that many items, with nothing set. */
void ilap_make_items(ilap_arena *arena, ilap_slot list, size_t count);

#define ILAP_EACH_SLOT(slot, next, owner)                                                          \
    for (size_t slot##_index = 0, slot##_once = 1; slot##_once; slot##_once = 0)                   \
        for (ilap_slot slot; (slot = next(owner, slot##_index)).form; slot##_index++)

bool ilap_is_present(ilap_slot slot);

/* Makes all of it absent, and returns it. Every record starts so, since 0 is a number. */
void *ilap_clear(const ilap_form *form, void *at);
/* Adds such a record to a list, and gives its address. */
#define ILAP_ADD(arena, list, form)                                                                \
    ((list)->items =                                                                               \
         ilap_grow(arena, (list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items), \
     (__typeof__((list)->items))ilap_clear(form, &(list)->items[(list)->count++]))
/* Makes a list present, so that it is written even if it stays empty. */
#define ILAP_START_LIST(arena, list)                                                               \
    ((list)->items = (__typeof__((list)->items))ilap_grow(arena, NULL, 0, &(list)->capacity,       \
                                                          sizeof *(list)->items))

/* Text as it is, and any other value as JSON; NULL if it is absent. */
const char *ilap_value_text(ilap_arena *arena, ilap_value value);
/* 0 unless it is a number. */
double ilap_value_number(ilap_value value);
