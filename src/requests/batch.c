#include "requests/batch.h"

#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/tensor/generate.h"
#include "requests/fit.h"

typedef ILAP_LIST(const ilap_tensor *) pieces;

/* Copies a piece into the corner of the whole that starts at `first` along `axis`. */
static void copy_piece(ilap_tensor *whole, const ilap_tensor *piece, size_t axis, int64_t first) {
    size_t size = ilap_type_of(whole->type)->size,
           run = piece->rank ? (size_t)piece->shape[piece->rank - 1] : 1;
    for (size_t from = 0, count = ilap_element_count(piece); from < count; from += run) {
        size_t to = 0, stride = 1, rest = from;
        for (size_t i = piece->rank; i-- > 0;) {
            to += (rest % (size_t)piece->shape[i] + (i == axis ? (size_t)first : 0)) * stride;
            rest /= (size_t)piece->shape[i];
            stride *= (size_t)whole->shape[i];
        }
        memcpy((char *)whole->data + to * size, (const char *)piece->data + from * size,
               run * size);
    }
}

static bool join_texts(ilap_arena *arena, const pieces *all, ilap_tensor *whole,
                       ilap_error *error) {
    ilap_buffer texts = {.arena = arena};
    ILAP_EACH (piece, all) ilap_buffer_add(&texts, (*piece)->data, (*piece)->size_bytes);
    whole->data = texts.data;
    whole->size_bytes = texts.size;
    return ilap_tensor_check_data(whole, error) ||
           ILAP_FAIL(error, "arrays of text that differ in shape cannot be padded");
}

/* Pads the last axis to `length`, if that is not negative. */
static bool join(ilap_arena *arena, const pieces *all, size_t axis, int64_t length, int64_t filler,
                 ilap_tensor *whole, ilap_error *error) {
    *whole = *all->items[0];
    for (size_t i = 1; i < all->count; i++) {
        const ilap_tensor *piece = all->items[i];
        if (piece->rank != whole->rank || piece->type != whole->type || axis >= piece->rank)
            return ILAP_FAIL(
                error, "'%s' has no batch, or differs in type or rank from one request to the next",
                whole->name);
        for (size_t j = 0; j < piece->rank; j++)
            whole->shape[j] = j == axis ? whole->shape[j] + piece->shape[j]
                                        : ILAP_MAX(whole->shape[j], piece->shape[j]);
    }
    if (length >= 0)
        whole->shape[whole->rank - 1] = ILAP_MAX(length, whole->shape[whole->rank - 1]);
    if (ilap_same_shape(whole, all->items[0])) return true;
    if (whole->type == ILAP_STRING) return join_texts(arena, all, whole, error);
    if (!ilap_tensor_allocate(arena, whole, error)) return false;
    if (filler) ilap_fill_constant(whole, ilap_whole_number(filler));
    int64_t first = 0;
    ILAP_EACH (piece, all) {
        copy_piece(whole, *piece, axis, first);
        first += (*piece)->shape[axis];
    }
    return true;
}

/* That of the lead tensor, along the axis that is padded. */
static int64_t length_of(const ilap_request *request, const ilap_port *port) {
    const ilap_tensor *lead = request->tensors.items;
    for (size_t axis = 0; request->kind == ILAP_OF_ARRAYS && axis < port->rank; axis++)
        if (port->dims[axis].size < 0 && (int)axis != ilap_batch_axis(port))
            return lead->shape[axis];
    return request->kind == ILAP_OF_TOKENS || request->kind == ILAP_OF_SOUND
               ? lead->shape[lead->rank - 1]
               : -1;
}

/* Fills the first `rank` axes of `shape` with one value, if the model has an input for this role.
 */
static bool add_filled(ilap_arena *arena, const ilap_feed *feed, ilap_input_role role,
                       uint32_t rank, const int64_t shape[2], int64_t value, ilap_request *request,
                       ilap_error *error) {
    const ilap_input *input = ilap_open_input(feed, role);
    if (!input || input->port->rank != rank ||
        ilap_find_tensor(&request->tensors, input->port->name))
        return true;
    ilap_tensor tensor = {input->port->name, input->port->type, rank, {shape[0], shape[1]}};
    if (!ilap_tensor_allocate(arena, &tensor, error)) return false;
    ilap_fill_constant(&tensor, ilap_whole_number(value));
    ILAP_PUSH(arena, &request->tensors, tensor);
    return true;
}

/* So that the model can tell the padding from the rest. */
static bool add_mask_and_length(ilap_arena *arena, const ilap_feed *feed, ilap_request *request,
                                ilap_error *error) {
    const ilap_input *lead = ilap_input_named(&feed->blank, request->tensors.items[0].name);
    int64_t length = length_of(request, lead->port), batch = ilap_batch_axis(lead->port),
            shape[] = {batch < 0 ? 1 : request->tensors.items[0].shape[batch], length};
    return length < 0 ||
           (add_filled(arena, feed, ILAP_INPUT_MASK, 2, shape, 1, request, error) &&
            add_filled(arena, feed, ILAP_INPUT_LENGTHS, 1, shape, length, request, error));
}

/* A target's input gets a port that suits the tensor. */
static ilap_input *input_for(ilap_arena *arena, ilap_feed *feed, const ilap_tensor *tensor) {
    ilap_input *input = ilap_input_named(&feed->inputs, tensor->name);
    if (!ilap_takes_any_input(feed)) return input;
    if (!input) {
        ILAP_PUSH(arena, &feed->inputs, {.key = tensor->name});
        input = &feed->inputs.items[feed->inputs.count - 1];
    }
    ilap_port *port = ILAP_NEW(arena, ilap_port, 1);
    *port =
        (ilap_port){tensor->name, .type = tensor->type, .has_shape = true, .rank = tensor->rank};
    for (size_t axis = 0; axis < tensor->rank; axis++) port->dims[axis].size = tensor->shape[axis];
    input->port = port;
    input->tensor = *tensor;
    return input;
}

static bool refuse_shared(const char *name, ilap_error *error) {
    ilap_error_set(error, "its requests differ in '%s', of which a call takes only one", name);
    return ILAP_HINT(error, "Give one for all with --input %s=VALUES, or leave out --batch.", name);
}

static bool give_joined(ilap_arena *arena, const ilap_request_reader *reader,
                        const ilap_request *requests, size_t count, size_t index, ilap_feed *feed,
                        ilap_error *error) {
    const ilap_tensor *first = &requests->tensors.items[index];
    const ilap_input *known =
        ilap_takes_any_input(feed) ? NULL : ilap_input_named(&feed->blank, first->name);
    int axis = known && known->port->has_shape ? ilap_batch_axis(known->port) : 0;
    /* A few numbers of a fixed count, such as a speed, are for the whole batch. */
    if (axis >= 0 && known && known->port->has_shape &&
        known->port->dims[axis].size == first->shape[axis] && index)
        axis = -1;
    pieces all = {0};
    ILAP_PUSH(arena, &all, first);
    for (size_t i = 1; i < count; i++) {
        const ilap_tensor *own = &requests[i].tensors.items[index];
        if (axis >= 0)
            ILAP_PUSH(arena, &all, own);
        else if (own->size_bytes != first->size_bytes ||
                 (own->size_bytes && memcmp(own->data, first->data, own->size_bytes) != 0))
            return refuse_shared(first->name, error);
    }
    const ilap_tensor *lead = requests->tensors.items;
    bool is_padded = (requests->kind == ILAP_OF_TOKENS || requests->kind == ILAP_OF_SOUND) &&
                     first->type != ILAP_STRING && first->rank > (index > 0) &&
                     first->shape[first->rank - 1] == lead->shape[lead->rank - 1];
    ilap_tensor whole;
    if (!join(arena, &all, (size_t)ILAP_MAX(axis, 0),
              is_padded ? ilap_padded_length(arena, feed, lead->name) : -1,
              !index && reader->tokens ? reader->tokens->pad_id : 0, &whole, error))
        return false;
    ilap_input *input = input_for(arena, feed, &whole);
    input->given =
        (ilap_given){ILAP_GIVEN_TENSOR, reader->set->path, .tensor = whole, .is_request = true,
                     .is_picture = requests->kind == ILAP_OF_PICTURE};
    if (!index) input->detail = requests->detail;
    return true;
}

bool ilap_give_batch(ilap_arena *arena, const ilap_request_reader *reader, ilap_request *requests,
                     size_t count, ilap_feed *feed, ilap_error *error) {
    for (size_t i = 0; i < count && !ilap_takes_any_input(feed); i++)
        if (requests[i].tensors.count && !add_mask_and_length(arena, feed, &requests[i], error))
            return false;
    for (size_t i = 0; i < requests->tensors.count; i++)
        if (!give_joined(arena, reader, requests, count, i, feed, error)) return false;
    return true;
}
