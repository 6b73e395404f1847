/* The platform layer, on whichever system this is built for. It is its own child process. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/base/words.h"
#include "core/platform/channel.h"
#include "core/platform/clock.h"
#include "core/platform/files.h"
#include "core/platform/process.h"
#include "core/platform/save.h"
#include "core/platform/signals.h"
#include "core/platform/system.h"
#include "native.h"

#define AWKWARD "a \t\"'\\$%^&|<>*?=;"

static bool has_backslashes(void) { return ilap_is_separator('\\'); }

static const char *make_folder(ilap_arena *arena) {
    return mkdtemp(ilap_format(arena, "%s/mes modèles 模型-XXXXXX", ilap_temporary_folder()));
}

static const char *put(ilap_arena *arena, const char *folder, const char *name, const char *text) {
    const char *path = ilap_path_join(arena, folder, name);
    assert_true(ilap_make_folders(arena, ilap_path_folder(arena, path), 0700));
    assert_true(ilap_save(path, text, strlen(text), &(ilap_error){0}));
    return path;
}

static void assert_split(ilap_arena *arena, const char *path, const char *folder,
                         const char *name) {
    assert_string_equal(ilap_path_folder(arena, path), folder);
    assert_string_equal(ilap_path_name(path), name);
}

TEST(a_path_has_a_folder_and_a_name) {
    assert_split(arena, "a", ".", "a");
    assert_split(arena, "a/b/c", "a/b", "c");
    assert_split(arena, "/a", "/", "a");
    assert_split(arena, "/", "/", "");
    assert_true(ilap_path_is_absolute("/a") && !ilap_path_is_absolute("a/b"));
    assert_int_equal(ilap_path_is_absolute("C:\\a"), has_backslashes());
    if (!has_backslashes()) {
        assert_split(arena, "C:\\a\\b", ".", "C:\\a\\b");
        return;
    }
    assert_split(arena, "C:\\a\\b", "C:\\a", "b");
    assert_split(arena, "C:\\a", "C:\\", "a");
    assert_split(arena, "C:/", "C:/", "");
    assert_split(arena, "C:a", "C:", "a");
    assert_split(arena, "\\\\server\\share\\a", "\\\\server\\share\\", "a");
    assert_split(arena, "//server/share/", "//server/share/", "");
}

TEST(a_backslash_escapes_only_where_it_separates_no_folders) {
    ilap_strings words = {0};
    assert_true(
        ilap_split_words(arena, "C:\\a\\b.onnx \"\\\\host\\c d\\e\" \\$x f\\ g", &words, error));
    assert_string_equal(ilap_join(arena, &words, "|"),
                        has_backslashes() ? "C:\\a\\b.onnx|\\\\host\\c d\\e|$x|f\\|g"
                                          : "C:ab.onnx|\\host\\c d\\e|$x|f g");
}

TEST(wildcards_match_as_in_a_shell) {
    static const char *const names[] = {"a1.so",      "a2.so.1",      "b.so",
                                        ".hidden.so", "lib3/x/a1.so", "[é]/a1.so"};
    static const char *const cases[][2] = {{"*.so", "a1.so b.so"},
                                           {"a[0-1].so*", "a1.so"},
                                           {"a?.so*", "a1.so a2.so.1"},
                                           {"lib*/*/a1.so", "lib3/x/a1.so"},
                                           {"lib3/../b.*", "lib3/../b.so"},
                                           {"*s*o*1", "a2.so.1"},
                                           {"none/*", ""}};
    const char *folder = make_folder(arena);
    for (size_t i = 0; i < ILAP_COUNT(names); i++) put(arena, folder, names[i], "");
    for (size_t i = 0; i < ILAP_COUNT(cases); i++) {
        ilap_strings found = ilap_glob(arena, folder, cases[i][0]);
        ILAP_EACH (path, &found) *path += strlen(folder) + 1;
        assert_string_equal(ilap_join(arena, &found, " "), cases[i][1]);
    }
    assert_int_equal(ilap_glob(arena, ilap_path_join(arena, folder, "[é]"), "*.so").count, 1);
    ilap_remove_tree(folder);
    assert_false(ilap_is_folder(folder));
}

TEST(a_saved_file_replaces_the_old_one_and_keeps_every_byte) {
    const char *folder = make_folder(arena), *text = "one\ntwo\r\n\x1Athree";
    put(arena, folder, "résultat", "older and longer than the new one");
    const char *path = put(arena, folder, "résultat", text);
    assert_string_equal(ilap_read_text(arena, path), text);
    assert_int_equal(ilap_list_folder(arena, folder).count, 1);
    assert_true(ilap_same_file(path, ilap_path_join(arena, folder, "./résultat")));
    assert_false(ilap_same_file(path, put(arena, folder, "other", text)));
    char part[3] = "";
    assert_true(ilap_read_at(path, 7, part, 2, error));
    assert_string_equal(part, "\r\n");
    assert_true(ilap_check_writable("/dev/null", error) && ilap_save("/dev/null", text, 3, error));
    assert_false(ilap_check_writable(ilap_path_join(arena, folder, "no/such"), error));
    ASSERT_MENTIONS(error->message, "its folder does not exist");
    ilap_remove_tree(folder);
}

static ilap_command own_command(ilap_arena *arena, const char *role) {
    ilap_command command = {0};
    ILAP_PUSH(arena, &command.arguments, ilap_own_path(arena));
    ILAP_PUSH(arena, &command.arguments, role);
    return command;
}

TEST(a_child_gets_its_arguments_and_variables_as_they_are) {
    ilap_random random = ilap_random_stream(1, "arguments");
    ilap_command command = own_command(arena, "echo");
    ILAP_PUSH(arena, &command.arguments, "modèle 模型");
    for (int i = 0; i < 300; i++)
        ILAP_PUSH(arena, &command.arguments, random_text(arena, &random, AWKWARD));
    ILAP_PUSH(arena, &command.environment, "ECHOED=first");
    ILAP_PUSH(arena, &command.environment, "ECHOED=é " AWKWARD);
    const char *output;
    assert_true(ilap_process_run(arena, &command, &output, error));
    assert_string_equal(output, ilap_format(arena, "%s\né %s",
                                            ilap_join(arena,
                                                      &(ilap_strings){command.arguments.items + 2,
                                                                      command.arguments.count - 2},
                                                      "\n"),
                                            AWKWARD));
}

/* Far more than a pipe holds, in both directions at once. */
TEST(the_channel_carries_every_byte_and_never_waits) {
    enum { SIZE = 3 << 20 };
    uint8_t *sent = ILAP_NEW(arena, uint8_t, SIZE), *got = ILAP_NEW(arena, uint8_t, SIZE);
    for (size_t i = 0; i < SIZE; i++) sent[i] = (uint8_t)(i % 251);
    ilap_command command = own_command(arena, "mirror");
    ilap_process child;
    assert_true(ilap_process_start(&command, &child, error));
    for (size_t written = 0, read = 0; read < SIZE;) {
        ilap_process_wait(&child, ILAP_REPLIES | (written < SIZE ? ILAP_ROOM_FOR_REQUESTS : 0U),
                          100);
        written += ilap_process_write(&child, sent + written, SIZE - written);
        ssize_t count = ilap_process_read(&child, ILAP_REPLIES, got + read, SIZE - read);
        assert_int_not_equal(count, 0);
        read += count > 0 ? (size_t)count : 0;
    }
    assert_memory_equal(got, sent, SIZE);
    assert_true(ilap_peak_rss_bytes(&child) > 0 && ilap_process_includes(&child, child.pid));

    ilap_process_stop(&child);
    ilap_process_end_requests(&child);
    ilap_sleep_ms(200);
    assert_false(ilap_process_has_exited(&child));
    ilap_process_resume(&child);
    while (!ilap_process_has_exited(&child)) ilap_sleep_ms(1);
    assert_string_equal(ilap_describe_exit(arena, ilap_process_end(&child)),
                        "exited with status 7");
}

TEST(a_pause_is_never_short) {
    for (uint64_t ns = 1000; ns <= 10000000; ns *= 10) {
        uint64_t start_ns = ilap_now_ns();
        nanosleep(&(struct timespec){.tv_nsec = (long)ns}, NULL);
        assert_true(ilap_now_ns() - start_ns >= ns - ns / 100);
    }
}

static int be_child(int argc, char **argv) {
    if (strcmp(argv[1], "echo") == 0) {
        for (int i = 2; i < argc; i++) printf("%s\n", argv[i]);
        const char *echoed = getenv("ECHOED");
        return !echoed || fputs(echoed, stdout) < 0;
    }
    char bytes[4096];
    if (!ilap_open_channel()) return 1;
    while (ilap_channel_read(bytes, sizeof bytes)) ilap_channel_write(bytes, sizeof bytes);
    return 7;
}

int main(int argc, char **argv) {
    if (argc > 1) return be_child(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_has_a_folder_and_a_name),
        cmocka_unit_test(a_backslash_escapes_only_where_it_separates_no_folders),
        cmocka_unit_test(wildcards_match_as_in_a_shell),
        cmocka_unit_test(a_saved_file_replaces_the_old_one_and_keeps_every_byte),
        cmocka_unit_test(a_child_gets_its_arguments_and_variables_as_they_are),
        cmocka_unit_test(the_channel_carries_every_byte_and_never_waits),
        cmocka_unit_test(a_pause_is_never_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
