#include "inputs/guesses.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/words.h"
#include "inputs/roles.h"

enum { MOST_GUESSES = 80, MOST_SIZES = 12, MOST_NAMED = 4 };

/* A dimension whose size was a default, at the first input that has it. */
typedef struct {
    const ilap_input *input;
    size_t axis;
    ilap_dim_role role;
    bool is_height;
} open_dim;
typedef ILAP_LIST(open_dim) open_dims;

/* Sizes that real models are made for. 0 ends each list. */
static const int64_t ladders[][MOST_SIZES] = {
    [ILAP_DIM_BATCH] = {128, 2},
    [ILAP_DIM_SEQUENCE] = {256, 512, 576, 1024, 16000, 77, 64, 32, 16, 8, 1},
    [ILAP_DIM_PAST] = {128, 1},
    [ILAP_DIM_CHANNELS] = {1, 4},
    [ILAP_DIM_IMAGE_SIDE] = {640, 512, 384, 256, 1024, 128, 64, 32},
    [ILAP_DIM_AUDIO_SAMPLES] = {32000, 48000, 160000, 512, 576, 1280, 1536, 480, 256}};
/* A line of text is this high. */
static const int64_t heights[MOST_SIZES] = {48, 32, 64};

static bool is_default(const ilap_feed *feed, const char *name) {
    ILAP_EACH (choice, &feed->dims)
        if (ilap_equal(choice->name, name)) return ilap_equal(choice->source, "default");
    return false;
}

static open_dims list_open_dims(ilap_arena *arena, const ilap_feed *feed) {
    open_dims dims = {0};
    ilap_strings seen = {0};
    ILAP_EACH (input, &feed->inputs) {
        size_t sides = 0;
        for (size_t axis = 0; axis < input->port->rank && dims.count < MOST_GUESSES; axis++) {
            const char *name = ilap_name_dim(arena, input, axis);
            ilap_dim_role role =
                ilap_role_of_dim(&feed->variant->model->signature, input->port, axis);
            sides += role == ILAP_DIM_IMAGE_SIDE;
            if (input->port->dims[axis].size >= 0 || !is_default(feed, name) ||
                ilap_contains(&seen, name))
                continue;
            ILAP_PUSH(arena, &seen, name);
            ILAP_PUSH(arena, &dims, {input, axis, role, role == ILAP_DIM_IMAGE_SIDE && sides == 1});
        }
    }
    return dims;
}

static void add_guess(ilap_arena *arena, ilap_guesses *guesses, const open_dims *dims,
                      int64_t size) {
    ilap_guess guess = {0};
    ILAP_EACH (dim, dims) {
        int64_t before = dim->input->tensor.shape[dim->axis];
        if (before != size)
            ILAP_PUSH(arena, &guess.presets,
                      {dim->input->key,
                       dim->axis,
                       {.size = size,
                        .source = "trial",
                        .reason = ilap_format(arena, "%" PRId64 " failed", before)}});
    }
    if (guess.presets.count && guesses->count < MOST_GUESSES) ILAP_PUSH(arena, guesses, guess);
}

static void add_ladder(ilap_arena *arena, ilap_guesses *guesses, const open_dims *dims,
                       const int64_t *sizes) {
    for (; *sizes; sizes++) add_guess(arena, guesses, dims, *sizes);
}

static void add_sizes(ilap_arena *arena, ilap_guesses *guesses, const open_dims *all) {
    static const ilap_dim_role roles[] = {ILAP_DIM_IMAGE_SIDE,    ILAP_DIM_CHANNELS,
                                          ILAP_DIM_AUDIO_SAMPLES, ILAP_DIM_PAST,
                                          ILAP_DIM_SEQUENCE,      ILAP_DIM_BATCH};
    for (size_t i = 0; i < ILAP_COUNT(roles); i++) {
        open_dims alike = {0}, tall = {0};
        ILAP_EACH (dim, all) {
            if (dim->role == roles[i]) ILAP_PUSH(arena, &alike, *dim);
            if (dim->role == roles[i] && dim->is_height) ILAP_PUSH(arena, &tall, *dim);
        }
        add_ladder(arena, guesses, &tall, heights);
        /* A state's dimension may be a batch, though nothing says so. */
        for (size_t j = 1; j < alike.count && roles[i] == ILAP_DIM_SEQUENCE; j++)
            add_guess(arena, guesses, &(open_dims){alike.items + j, alike.count - j}, 1);
        add_ladder(arena, guesses, &alike, ladders[roles[i]]);
        for (size_t j = 0; j < alike.count && alike.count > 1 && roles[i] == ILAP_DIM_SEQUENCE; j++)
            add_ladder(arena, guesses, &(open_dims){alike.items + j, 1}, ladders[roles[i]]);
    }
}

static bool is_open(ilap_arena *arena, const ilap_feed *feed, const ilap_input *input,
                    size_t axis) {
    return input->port->dims[axis].size < 0 && !input->given.kind &&
           ilap_settled_size(arena, feed, input, axis) < 0;
}

/* A state that starts empty often has a size of 1, whatever its dimensions are called. */
static void add_lone_states(ilap_arena *arena, ilap_guesses *guesses, const ilap_feed *feed) {
    ilap_guess all = {0};
    for (size_t i = 1; i < feed->inputs.count && i < MOST_GUESSES; i++) {
        const ilap_input *input = &feed->inputs.items[i];
        ilap_guess own = {.suspect = input->port->name};
        for (size_t axis = 0; axis < input->port->rank; axis++)
            if (is_open(arena, feed, input, axis) && input->tensor.shape[axis] != 1 &&
                ilap_role_of_input(input->port) == ILAP_INPUT_DATA)
                ILAP_PUSH(arena, &own.presets,
                          {input->key, axis, {.size = 1, .source = "trial"}, true});
        if (!own.presets.count) continue;
        if (guesses->count < MOST_GUESSES + MOST_NAMED) ILAP_PUSH(arena, guesses, own);
        ILAP_EACH (preset, &own.presets) ILAP_PUSH(arena, &all.presets, *preset);
        all.suspect =
            all.suspect ? ilap_format(arena, "%s', '%s", all.suspect, own.suspect) : own.suspect;
    }
    if (all.suspect && !ilap_find_input(feed, all.suspect)) ILAP_PUSH(arena, guesses, all);
}

ilap_guesses ilap_list_guesses(ilap_arena *arena, const ilap_feed *feed) {
    ilap_guesses guesses = {0};
    ILAP_EACH (input, &feed->inputs) {
        ilap_guess zeros = {0};
        /* Zeros would not do for the data itself, nor for an index whose table is known. */
        if (!input->is_guess || !ilap_is_integer_type(input->tensor.type) || input->limit.count ||
            guesses.count == MOST_SIZES)
            continue;
        ILAP_PUSH(arena, &zeros.presets, {input->key});
        ILAP_PUSH(arena, &guesses, zeros);
    }
    open_dims dims = list_open_dims(arena, feed);
    add_sizes(arena, &guesses, &dims);
    add_lone_states(arena, &guesses, feed);
    return guesses;
}

static const char *shape_flag(ilap_arena *arena, const ilap_input *input) {
    const char *shape = ilap_format_shape(arena, input->tensor.shape, input->tensor.rank);
    ilap_strings words = {0};
    ILAP_PUSH(arena, &words, "--shape");
    ILAP_PUSH(arena, &words,
              ilap_format(arena, "%s=%.*s", input->port->name, (int)strlen(shape) - 2,
                          ilap_replace_char(arena, shape + 1, ',', 'x')));
    return ilap_quote_words(arena, &words);
}

static bool has_free_dim(const ilap_port *port) {
    for (size_t axis = 0; axis < port->rank; axis++)
        if (port->dims[axis].size < 0) return true;
    return false;
}

void ilap_blame_input(ilap_arena *arena, ilap_feed *feed, const ilap_feed *working,
                      const char *suspect) {
    ilap_strings flags = {0};
    ILAP_EACH (input, &working->inputs)
        if (has_free_dim(input->port)) ILAP_PUSH(arena, &flags, shape_flag(arena, input));
    feed->fault = ilap_format(
        arena, "it does not take '%s' at the size that its dimensions' names imply", suspect);
    feed->remedy = ilap_format(arena, "It runs with %s.", ilap_join(arena, &flags, " "));
}

void ilap_explain_refusal(ilap_arena *arena, const ilap_feed *feed, const char **error,
                          const char **hint) {
    ilap_strings names = {0};
    const ilap_input *sized = NULL, *valued = NULL;
    ILAP_EACH (input, &feed->inputs) {
        bool is_sized = false, is_shape = ilap_needs_of(input->port)->meaning == ILAP_MEANS_SHAPE,
             is_valued =
                 input->is_guess &&
                 (ilap_type_of(input->tensor.type)->kind != ILAP_KIND_FLOAT || input->sets_work) &&
                 !input->limit.count;
        for (size_t axis = 0; axis < input->port->rank; axis++)
            is_sized |=
                is_open(arena, feed, input, axis) && (int)axis != ilap_batch_axis(input->port);
        if (is_sized && !sized) sized = input;
        if (is_valued && !valued) valued = input;
        if ((is_sized || is_valued) && names.count < MOST_NAMED)
            ILAP_PUSH(arena, &names,
                      ilap_format(arena, "the %s of '%s'",
                                  !is_valued ? "size"
                                  : is_shape ? "values, which are a shape,"
                                             : "values",
                                  input->port->name));
    }
    if (!names.count) return;
    *error = ilap_format(arena, "%s had to be invented, and nothing that was tried works: %s",
                         ilap_join(arena, &names, " and "), *error);
    *hint = ilap_format(arena, "Give real inputs with --inputs FILE.npz, or change %s%s%s.",
                        sized ? shape_flag(arena, sized) : "", sized && valued ? " and " : "",
                        valued ? ilap_format(arena, "--input %s=VALUES", valued->port->name) : "");
}
