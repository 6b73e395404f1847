#include <png.h>
#include <string.h>

#include "core/tensor/picture.h"

bool ilap_is_png(ilap_bytes file) { return file.size >= 4 && memcmp(file.data, "\x89PNG", 4) == 0; }

static void read_bytes(png_structp png, png_bytep into, size_t size) {
    ilap_bytes *rest = png_get_io_ptr(png);
    if (size > rest->size) png_error(png, "it is truncated");
    memcpy(into, rest->data, size);
    *rest = (ilap_bytes){rest->data + size, rest->size - size};
}

static void give_up(png_structp png, png_const_charp message) {
    ilap_error_set(png_get_error_ptr(png), "the PNG image cannot be read: %s", message);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp message) { (void)png, (void)message; }

static bool decode(ilap_arena *arena, png_structp png, png_infop info, ilap_picture *picture,
                   ilap_error *error) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *picture =
        (ilap_picture){png_get_image_width(png, info), png_get_image_height(png, info), NULL};
    if (!ilap_picture_allocate(arena, picture, error)) return false;
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < picture->height; y++)
            png_read_row(png, picture->rgba + 4 * y * picture->width, NULL);
    return true;
}

bool ilap_read_png(ilap_arena *arena, ilap_bytes file, ilap_picture *picture, ilap_error *error) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, give_up, ignore);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (!info) ilap_out_of_memory();
    png_set_read_fn(png, &file, read_bytes);
    bool decoded = decode(arena, png, info, picture, error);
    png_destroy_read_struct(&png, &info, NULL);
    return decoded;
}
