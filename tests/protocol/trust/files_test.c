// Keys, identities, known servers and passwords, on a real disk.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/trust/identity.h"
#include "protocol/trust/key_file.h"
#include "protocol/trust/key_text.h"
#include "protocol/trust/known_servers.h"
#include "protocol/trust/password_file.h"
#include "protocol/trust/state_file.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct {
    ScratchPath folder;
    Error error;
} Disk;

static int set_up(void **state) {
    Disk *disk = calloc(1, sizeof *disk);
    assert_that(disk);
    disk->folder = scratch_create();
    *state = disk;
    return 0;
}

static int tear_down(void **state) {
    Disk *disk = *state;
    scratch_destroy(&disk->folder);
    free(disk);
    return 0;
}

#define DIGITS "ab00000000000000000000000000000000000000000000000000000000000000"
#define OK(call) assert_ok(call, &disk->error)

static void assert_file_is(Disk *disk, const char *path, const char *expected) {
    char *text;
    OK(state_file_read(path, 4096, &text, &disk->error));
    assert_string_equal(text, expected);
    free(text);
}

static void a_key_is_made_once_and_for_its_owner_alone(void **state) {
    Disk *disk = *state;
    const ScratchPath path = scratch_path(&disk->folder, "néw folder/below/a.key");
    KeyPair first, again, other;
    assert_int_equal(key_file_read(path.text, &first, &disk->error), STATUS_NOT_FOUND);
    OK(key_file_read_or_create(path.text, &first, &disk->error));
    OK(key_file_read_or_create(path.text, &again, &disk->error));
    OK(key_file_read_or_create(scratch_path(&disk->folder, "b.key").text, &other, &disk->error));
    assert_memory_equal(&first, &again, sizeof first);
    assert_false(public_key_equal(&first.public_key, &other.public_key));
    struct stat status;
    assert_int_equal(stat(path.text, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);

    const ScratchPath shared = scratch_path(&disk->folder, "a.pub");
    PublicKey read;
    OK(key_file_write_public(shared.text, &first.public_key, &disk->error));
    assert_int_equal(key_file_write_public(shared.text, &other.public_key, &disk->error),
                     STATUS_INVALID);
    OK(key_file_read_public(shared.text, &read, &disk->error));
    assert_true(public_key_equal(&read, &first.public_key));
    assert_int_equal(key_file_read(shared.text, &again, &disk->error), STATUS_INVALID);
    assert_contains(disk->error.message, "this is a public key");
}

static void a_key_reads_as_an_editor_saved_it_and_a_damaged_one_is_kept(void **state) {
    Disk *disk = *state;
    // The seed is 32 zeros.
    const ScratchPath saved =
        scratch_write(&disk->folder, "saved.key",
                      "\xEF\xBB\xBF"
                      "A note\r\n-----BEGIN PRIVATE KEY-----\r\nMC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAA"
                      "\r\nAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA \r\n-----END PRIVATE KEY-----");
    KeyPair keys;
    OK(key_file_read(saved.text, &keys, &disk->error));
    assert_string_equal(key_text_short(&keys.public_key).text, "3b6a 27bc ceb6 a42d 62a3");

    const char *const damaged[] = {"", "-----BEGIN PRIVATE KEY-----\nMC4CAQAw",
                                   "-----BEGIN PRIVATE KEY-----\nMC4C\n-----END PRIVATE KEY-----"};
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        const ScratchPath path = scratch_write(&disk->folder, "bad.key", damaged[i]);
        assert_int_equal(key_file_read_or_create(path.text, &keys, &disk->error), STATUS_INVALID);
        assert_contains(disk->error.message, "bad.key: ");
        assert_file_is(disk, path.text, damaged[i]);
    }
}

static void a_key_as_text_has_exactly_64_digits(void **state) {
    (void)state;
    const PublicKey key = {{0xAB, 1, [31] = 0xFF}};
    PublicKey read;
    KeyText text = key_text(&key);
    text.text[0] = 'A';
    assert_true(key_text_parse(text.text, &read) && public_key_equal(&read, &key));
    assert_false(key_text_parse(text.text + 2, &read));
    text.text[10] = 'g';
    assert_false(key_text_parse(text.text, &read));
}

static void a_public_keys_file_may_hold_its_digits(void **state) {
    Disk *disk = *state;
    PublicKey read;
    ScratchPath path = scratch_write(&disk->folder, "key.txt", " " DIGITS "\r\n\r\n");
    OK(key_file_read_public(path.text, &read, &disk->error));
    assert_string_equal(key_text(&read).text, DIGITS);
    path = scratch_write(&disk->folder, "key.txt", DIGITS "\n" DIGITS "\n");
    assert_int_equal(key_file_read_public(path.text, &read, &disk->error), STATUS_INVALID);
}

static void the_usual_folder_follows_xdg(void **state) {
    Disk *disk = *state;
    StatePath path;
    setenv("HOME", "/h", true);
    setenv("XDG_STATE_HOME", "/s", true);
    OK(state_file_path(NULL, "f", &path, &disk->error));
    assert_string_equal(path.text, "/s/juggler/f");
    setenv("XDG_STATE_HOME", "relative", true);
    OK(state_file_path(NULL, "f", &path, &disk->error));
    assert_string_equal(path.text, "/h/.local/state/juggler/f");
    unsetenv("HOME");
    assert_int_equal(state_file_path(NULL, "f", &path, &disk->error), STATUS_NOT_FOUND);
}

static void each_running_client_has_a_key_and_a_killed_one_gets_its_own_back(void **state) {
    Disk *disk = *state;
    Identity first, next;
    OK(identity_claim(disk->folder.text, &first, &disk->error));
    const PublicKey usual = first.keys.public_key;
    const pid_t child = fork();
    if (child == 0) {
        if (identity_claim(disk->folder.text, &next, &disk->error) == STATUS_OK) {
            raise(SIGKILL);
        }
        _exit(1);
    }
    int status;
    assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    PublicKey killed;
    OK(key_file_read_public(scratch_path(&disk->folder, "identity-2.key").text, &killed,
                            &disk->error));
    assert_false(public_key_equal(&usual, &killed));
    identity_release(&first);

    OK(identity_claim(disk->folder.text, &next, &disk->error));
    assert_true(public_key_equal(&next.keys.public_key, &killed));
    identity_release(&next);
    OK(identity_claim(disk->folder.text, &next, &disk->error));
    assert_true(public_key_equal(&next.keys.public_key, &usual));
    identity_release(&next);
    identity_release(&next);
}

static ServerKeyVerdict verdict(Disk *disk, const char *host, uint16_t port, PublicKey key) {
    KnownServer known;
    OK(known_servers_check(disk->folder.text, host, port, &key, &known, &disk->error));
    return known.verdict;
}

static void a_servers_key_is_new_then_the_same_and_a_change_is_noticed(void **state) {
    Disk *disk = *state;
    const PublicKey old = {{1}}, changed = {{2}};
    assert_int_equal(verdict(disk, "games.example", 7460, old), SERVER_KEY_NEW);
    OK(known_servers_accept(disk->folder.text, "games.example", 7460, &old, &disk->error));
    OK(known_servers_accept(disk->folder.text, "10.0.0.1", 7460, &old, &disk->error));
    assert_int_equal(verdict(disk, "Games.Example.", 7460, old), SERVER_KEY_SAME);
    assert_int_equal(verdict(disk, "games.example", 7461, changed), SERVER_KEY_NEW);
    assert_int_equal(verdict(disk, "games.example", 7460, changed), SERVER_KEY_CHANGED);
    OK(known_servers_accept(disk->folder.text, "GAMES.example", 7460, &changed, &disk->error));
    assert_int_equal(verdict(disk, "games.example", 7460, changed), SERVER_KEY_SAME);
    assert_int_equal(verdict(disk, "games.example", 7460, old), SERVER_KEY_CHANGED);
    assert_int_equal(verdict(disk, "10.0.0.1", 7460, old), SERVER_KEY_SAME);
    assert_int_equal(known_servers_accept(disk->folder.text, "a\nb", 1, &old, &disk->error),
                     STATUS_INVALID);
}

static void a_typed_line_pins_the_server_that_it_means(void **state) {
    Disk *disk = *state;
    const PublicKey key = {{1}}, impostor = {{2}};
    const char *const places[] = {"games.example", "Games.Example.:7460", "games.example:07460"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char text[256];
        snprintf(text, sizeof text, "Juggler known servers 1 \t\n%s %s\n", places[i],
                 key_text(&key).text);
        scratch_write(&disk->folder, "known_servers", text);
        assert_int_equal(verdict(disk, "games.example", 7460, key), SERVER_KEY_SAME);
        assert_int_equal(verdict(disk, "games.example", 7460, impostor), SERVER_KEY_CHANGED);
    }
}

static void a_full_list_forgets_the_oldest_server(void **state) {
    Disk *disk = *state;
    const PublicKey key = {{7}};
    FILE *file = fopen(scratch_path(&disk->folder, "known_servers").text, "w");
    assert_that(file);
    fputs("\xEF\xBB\xBFjuggler known servers 1\r\n\r\n", file);
    for (int port = 1; port <= KNOWN_SERVERS_MAX; port++) {
        fprintf(file, "host:%d\t%s \r\n", port, key_text(&key).text);
    }
    fclose(file);
    assert_int_equal(verdict(disk, "host", 1, key), SERVER_KEY_SAME);
    OK(known_servers_accept(disk->folder.text, "late", 1, &key, &disk->error));
    assert_int_equal(verdict(disk, "host", 1, key), SERVER_KEY_NEW);
    assert_int_equal(verdict(disk, "host", 2, key), SERVER_KEY_SAME);
    assert_int_equal(verdict(disk, "late", 1, key), SERVER_KEY_SAME);
}

static void a_list_that_cannot_be_read_is_neither_trusted_nor_replaced(void **state) {
    Disk *disk = *state;
    const char *const cases[][2] = {
        {"juggler known servers 2\n", "known_servers:1: "},
        {"juggler known servers 1\nhost:74b0 " DIGITS "\n", "known_servers:2: "},
        {"juggler known servers 1\n\nhost:1 12\n", "known_servers:3: "}};
    const PublicKey key = {{1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ScratchPath path = scratch_write(&disk->folder, "known_servers", cases[i][0]);
        KnownServer known;
        assert_int_equal(
            known_servers_check(disk->folder.text, "host", 1, &key, &known, &disk->error),
            STATUS_INVALID);
        assert_contains(disk->error.message, cases[i][1]);
        assert_int_equal(known_servers_accept(disk->folder.text, "host", 1, &key, &disk->error),
                         STATUS_INVALID);
        assert_file_is(disk, path.text, cases[i][0]);
    }
}

static void a_password_is_one_line_however_it_was_saved(void **state) {
    Disk *disk = *state;
    Password password;
    const char *const good[] = {"é b", "é b\n", "\xEF\xBB\xBF é b \r\n\r\n"};
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        OK(password_file_read(scratch_write(&disk->folder, "p", good[i]).text, &password,
                              &disk->error));
        assert_string_equal(password.text, "é b");
    }
    const ScratchPath wide = scratch_write_bytes(&disk->folder, "p", "\xFF\xFEo\0k\0\r\0\n", 10);
    OK(password_file_read(wide.text, &password, &disk->error));
    assert_string_equal(password.text, "ok");

    char lengthy[ADMISSION_PASSWORD_BYTES_MAX + 2] = {0};
    memset(lengthy, 'x', sizeof lengthy - 1);
    const char *const bad[][2] = {{" \n", "empty"}, {"a\nb", "several"}, {lengthy, "at most 127"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_int_not_equal(password_file_read(scratch_write(&disk->folder, "p", bad[i][0]).text,
                                                &password, &disk->error),
                             STATUS_OK);
        assert_contains(disk->error.message, bad[i][1]);
    }
}

#define DISK_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        DISK_TEST(a_key_is_made_once_and_for_its_owner_alone),
        DISK_TEST(a_key_reads_as_an_editor_saved_it_and_a_damaged_one_is_kept),
        cmocka_unit_test(a_key_as_text_has_exactly_64_digits),
        DISK_TEST(the_usual_folder_follows_xdg),
        DISK_TEST(each_running_client_has_a_key_and_a_killed_one_gets_its_own_back),
        DISK_TEST(a_servers_key_is_new_then_the_same_and_a_change_is_noticed),
        DISK_TEST(a_typed_line_pins_the_server_that_it_means),
        DISK_TEST(a_public_keys_file_may_hold_its_digits),
        DISK_TEST(a_full_list_forgets_the_oldest_server),
        DISK_TEST(a_list_that_cannot_be_read_is_neither_trusted_nor_replaced),
        DISK_TEST(a_password_is_one_line_however_it_was_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
