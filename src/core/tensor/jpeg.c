#include "core/tensor/picture.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

/* These need stdio.h first, and this order. */
#include <jpeglib.h>

#include <jerror.h>

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    ilap_error *error;
} decoder;

bool ilap_is_jpeg(ilap_bytes file) {
    return file.size >= 3 && memcmp(file.data, "\xFF\xD8\xFF", 3) == 0;
}

static void give_up(j_common_ptr jpeg) {
    decoder *d = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    ilap_error_set(d->error, "the JPEG image cannot be read: %s",
                   jpeg->err->msg_code == JWRN_JPEG_EOF ? "it is truncated" : message);
    longjmp(d->escape, 1); /* NOLINT(cert-err52-cpp): the library's only way out */
}

/* The library would fill a truncated image with grey. */
static void check_warning(j_common_ptr jpeg, int level) {
    if (level < 0 && jpeg->err->msg_code == JWRN_JPEG_EOF) give_up(jpeg);
}

static size_t exif_number(ilap_bytes tiff, size_t offset, size_t size) {
    size_t value = 0;
    for (size_t i = 0; i < size && offset < tiff.size && size <= tiff.size - offset; i++)
        value = value << 8 | tiff.data[offset + (tiff.data[0] == 'I' ? size - 1 - i : i)];
    return value;
}

/* 1 is upright; 2 to 8 are the other turns and mirrorings. */
static size_t orientation_of(const struct jpeg_decompress_struct *jpeg) {
    enum { ORIENTATION_TAG = 0x112, TAG_SIZE = 12 };
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        if (marker->data_length <= 6 || memcmp(marker->data, "Exif", 5) != 0) continue;
        ilap_bytes tiff = {marker->data + 6, marker->data_length - 6};
        size_t directory = exif_number(tiff, 4, 4);
        for (size_t i = 0, at = directory + 2; i < exif_number(tiff, directory, 2);
             i++, at += TAG_SIZE) {
            size_t value = exif_number(tiff, at + 8, 2);
            if (exif_number(tiff, at, 2) == ORIENTATION_TAG && value >= 1 && value <= 8)
                return value;
        }
    }
    return 1;
}

static void place_row(ilap_picture *picture, const struct jpeg_decompress_struct *jpeg,
                      const uint8_t *row, size_t y, size_t orientation) {
    bool turned = orientation >= 5, from_right = orientation % 4 >= 2,
         from_bottom = (orientation - 1) % 4 >= 2;
    for (size_t x = 0; x < jpeg->output_width; x++, row += jpeg->output_components) {
        size_t across = turned ? y : x, down = turned ? x : y;
        if (from_right) across = picture->width - 1 - across;
        if (from_bottom) down = picture->height - 1 - down;
        uint8_t *pixel = picture->rgba + 4 * (down * picture->width + across);
        /* CMYK is stored inverted, so each ink's value is already the light that it leaves. */
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)(jpeg->output_components == 4 ? row[channel] * row[3] / 255
                                                                    : row[channel]);
        pixel[3] = 0xFF;
    }
}

static bool decode(ilap_arena *arena, decoder *d, ilap_bytes file, ilap_picture *picture) {
    struct jpeg_decompress_struct *jpeg = &d->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.data, (unsigned long)file.size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    size_t orientation = orientation_of(jpeg);
    picture->width = orientation >= 5 ? jpeg->image_height : jpeg->image_width;
    picture->height = orientation >= 5 ? jpeg->image_width : jpeg->image_height;
    if (!ilap_picture_allocate(arena, picture, d->error)) return false;
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_RGB;
    jpeg_start_decompress(jpeg);
    uint8_t *row = ilap_alloc(arena, jpeg->output_width, 4);
    for (size_t y = 0; y < jpeg->output_height; y++) {
        jpeg_read_scanlines(jpeg, &row, 1);
        place_row(picture, jpeg, row, y, orientation);
    }
    return true;
}

static bool try_to_decode(ilap_arena *arena, decoder *d, ilap_bytes file, ilap_picture *picture) {
    if (setjmp(d->escape)) return false; /* NOLINT(cert-err52-cpp) */
    return decode(arena, d, file, picture);
}

bool ilap_read_jpeg(ilap_arena *arena, ilap_bytes file, ilap_picture *picture, ilap_error *error) {
    decoder d = {.error = error};
    d.jpeg.err = jpeg_std_error(&d.errors);
    d.jpeg.client_data = &d;
    d.errors.error_exit = give_up;
    d.errors.emit_message = check_warning;
    bool decoded = try_to_decode(arena, &d, file, picture);
    jpeg_destroy_decompress(&d.jpeg);
    return decoded;
}
