// Members, chat, spectators, private matches, lists and locked servers.
#include <ctype.h>
#include <sodium.h>
#include <string.h>

#include "protocol/download.h"
#include "tests/server/host/stranger.h"
#include "tests/support/testing.h"

static void expect_members(Stranger *stranger, const char *expected) {
    stranger_wait(stranger, 0.1);
    char text[256] = "";
    for (uint32_t i = 0; i < stranger->members.count; i++) {
        const Member *member = &stranger->members.members[i];
        const size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%c:%s%s ", "-pbs"[member->role], member -> name,
                 member -> connected ? "" : "?");
    }
    assert_string_equal(text, expected);
}

static void everyone_learns_who_comes_and_goes(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.bots = 2, .grace_seconds = 9});
    Stranger *ann = stranger_sit(venue, 1, (Hello){.name = "Ann"});
    expect_members(ann, "p:Ann b:Bot 1 b:Bot 2 ");
    Stranger *watcher = stranger_sit(venue, 2, (Hello){.spectate = true});
    Stranger *bob = stranger_sit(venue, 3, (Hello){.name = "Bob"});
    expect_members(ann, "p:Ann b:Bot 1 p:Bob s:Spectator 1 ");
    expect_members(bob, "p:Ann b:Bot 1 p:Bob s:Spectator 1 ");
    stranger_hang_up(ann, DISCONNECT_TIMED_OUT);
    stranger_hang_up(bob, DISCONNECT_LEFT);
    expect_members(watcher, "p:Ann? b:Bot 1 b:Bot 2 s:Spectator 1 ");
}

static void chat_is_clean_stays_in_its_match_and_has_a_rate(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Stranger *ann = stranger_sit(venue, 1, (Hello){.name = "Ann"});
    Stranger *watcher = stranger_sit(venue, 2, (Hello){.spectate = true});
    Stranger *elsewhere = stranger_sit(venue, 3, (Hello){.new_match = true});
    for (int i = 0; i < 20; i++) {
        stranger_send(ann, CHANNEL_CONTROL, "\x92\x12\xA6%s\nhi\x1B", 9);
    }
    stranger_wait(ann, LOBBY_CHAT_SECONDS + 0.1);
    stranger_wait(watcher, 0.05);
    assert_int_equal(watcher->chat_lines, LOBBY_CHAT_LINES);
    assert_string_equal(watcher->chat.name, "Ann");
    assert_string_equal(watcher->chat.text, "%s hi");
    assert_true(ann->notices == 1 && watcher->notices == 0);

    company_send_say(ann->transport, ann->peer, "again");
    stranger_wait(ann, 0.1);
    assert_string_equal(ann->chat.text, "again");
    stranger_wait(elsewhere, 0.05);
    assert_int_equal(elsewhere->chat_lines, 0);
}

static void spectators_watch_a_full_match_unknown_to_its_rules(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    stranger_expect_refusal(stranger_greet(venue, 9, (Hello){.spectate = true}),
                            REFUSAL_NO_SUCH_MATCH, "no match to watch");
    for (uint32_t i = 1; i <= 3; i++) {
        stranger_sit(venue, i, (Hello){0});
    }
    const Visitor *watcher = venue_join(venue, (ConnectionOptions){.spectate = true});
    assert_int_equal(connection_player_id(watcher->connection), MEMBER_FIRST_SPECTATOR);
    connection_set_input(watcher->connection, &(InputFrame){.buttons = TALLY_FIRE});
    venue_run(venue, 0.5);
    assert_int_equal(venue_count_in_log(venue, "join <"), 3);
    assert_int_equal(venue_count_in_log(venue, "fire <"), 0);

    for (uint32_t i = 1; i < ROSTER_SPECTATORS_MAX; i++) {
        assert_int_equal(stranger_greet(venue, 10 + i, (Hello){.spectate = true})->welcome.match_id,
                         1);
    }
    stranger_expect_refusal(stranger_greet(venue, 9, (Hello){.spectate = true, .match_id = 1}),
                            REFUSAL_MATCH_FULL, "64 spectators");
}

static size_t nodes_seen(Venue *venue, const Visitor *visitor) {
    venue_run(venue, 3);
    return connection_sample(visitor->connection).count;
}

static void spectator_is_sent_what_it_follows_or_roams_over(void **state) {
    static const char rules[] =
        "function game.start()\n"
        "  for i = 1, 20 do scene:add { x = 50000 + i, y = 0, width = 9, height = 9 } end\n"
        "  for i = 1, 40 do scene:add { x = -50000 + i, y = 0, width = 9, height = 9 } end\n"
        "end\n"
        "function game.join(player) player:follow(scene:add { x = -50000, y = 0 }) end\n";
    Venue *venue = venue_open(state, (VenueOptions){.tally = rules});
    venue_join(venue, (ConnectionOptions){0});
    const Visitor *watcher = venue_join(venue, (ConnectionOptions){.spectate = true});
    assert_in_range(nodes_seen(venue, watcher), 0, 9);
    connection_watch(watcher->connection, &(Watch){.center = {50000, 0}, .size = {400, 300}});
    assert_in_range(nodes_seen(venue, watcher), 20, 29);
    connection_watch(watcher->connection, &(Watch){.player = 1});
    assert_in_range(nodes_seen(venue, watcher), 40, 49);
}

static const Listing *list(Stranger *stranger, Credentials credentials) {
    stranger->listing = (Listing){0};
    listing_send_request(stranger->transport, stranger->peer, &credentials);
    stranger_wait(stranger, 0.1);
    return &stranger->listing;
}

static void private_match_is_reached_only_by_its_code(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.workers = 2});
    stranger_sit(venue, 1, (Hello){.game = "arena"});
    const char *code = stranger_sit(venue, 2, (Hello){.is_private = true})->welcome.code;
    assert_int_equal(strlen(code), MATCH_CODE_LENGTH);
    assert_null(strpbrk(code, "01ILO"));
    assert_int_equal(stranger_sit(venue, 3, (Hello){.game = "tally"})->welcome.match_id, 3);
    stranger_expect_refusal(stranger_greet(venue, 4, (Hello){.match_id = 2}), REFUSAL_NO_SUCH_MATCH,
                            "no match 2");
    const Listing *listing = list(stranger_arrive(venue, 5), (Credentials){0});
    assert_true(listing->match_count == 2 && listing->matches[1].id == 3);

    Hello typed = {0};
    snprintf(typed.code, sizeof typed.code, " %.3s-%.3s", code, code + 3);
    for (char *letter = typed.code; *letter; letter++) {
        *letter = (char)tolower(*letter);
    }
    const Stranger *invited = stranger_sit(venue, 4, typed);
    assert_int_equal(invited->welcome.match_id, 2);
    assert_string_equal(invited->welcome.code, code);
}

static void guessing_codes_is_slowed(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Hello right = {0};
    memcpy(right.code, stranger_sit(venue, 1, (Hello){.is_private = true})->welcome.code,
           sizeof right.code);
    for (int i = 0; i < MATCH_CODE_GUESSES; i++) {
        assert_int_equal(stranger_greet(venue, 2, (Hello){.code = "000000"})->refusal.reason,
                         REFUSAL_NO_SUCH_MATCH);
    }
    stranger_expect_refusal(stranger_greet(venue, 2, right), REFUSAL_TOO_MANY_TRIES, "wait");
    venue_run(venue, MATCH_CODE_GUESS_SECONDS);
    stranger_sit(venue, 2, right);
}

static void list_and_advert_count_the_people_and_put_open_matches_first(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.workers = 2, .bots = 1});
    for (uint32_t i = 1; i <= 4; i++) {
        stranger_sit(venue, i, (Hello){0});
    }
    stranger_sit(venue, 5, (Hello){.spectate = true});
    Stranger *asker = stranger_arrive(venue, 6);
    const Listing *listing = list(asker, (Credentials){0});
    assert_string_equal(listing->server_name, "The Venue");
    assert_string_equal(listing->games[2].title, "Arena");
    assert_true(listing->games[0].players == 4 && listing->games[0].matches == 2);
    assert_memory_equal(listing->matches, ((ListedMatch[]){{2, 0, 1, 0}, {1, 0, 3, 1}}),
                        2 * sizeof(ListedMatch));
    for (int i = 0; i < LOBBY_LISTS_PER_SECOND_MAX; i++) {
        list(asker, (Credentials){0});
    }
    stranger_expect_refusal(asker, REFUSAL_TOO_MANY_TRIES, "4 times a second");

    Advert advert = {0};
    directory_advertise(venue->directory, venue->now, &advert);
    assert_true(advert.players == 4 && advert.matches == 2 && advert.game_count == 4);
    assert_int_equal(advert.games[0].players, 4);
}

static Venue *open_locked(void **state, AdmissionOptions options) {
    Admission *admission;
    Error error;
    assert_ok(admission_create(&options, &admission, &error), &error);
    return venue_open(state,
                      (VenueOptions){.admission = admission, .workers = 2, .grace_seconds = 30});
}

static void password_guards_seats_and_the_list(void **state) {
    Venue *venue = open_locked(state, (AdmissionOptions){.password = " sesame"});
    stranger_expect_refusal(stranger_greet(venue, 1, (Hello){0}), REFUSAL_PASSWORD, "password");
    stranger_expect_refusal(stranger_greet(venue, 1, (Hello){.credentials.password = "sesame"}),
                            REFUSAL_PASSWORD, "password");
    stranger_sit(venue, 2, (Hello){.credentials.password = " sesame"});
    stranger_expect_refusal(stranger_greet(venue, 1, (Hello){.resume_only = true}),
                            REFUSAL_SEAT_GONE, "seat");
    stranger_expect_refusal(stranger_greet(venue, 2, (Hello){.game = "arena"}), REFUSAL_PASSWORD,
                            "password");
    Stranger *asker = stranger_arrive(venue, 3);
    assert_int_equal(list(asker, (Credentials){.password = " sesame"})->match_count, 1);
    assert_int_equal(list(asker, (Credentials){0})->game_count, 0);
    stranger_expect_refusal(asker, REFUSAL_PASSWORD, "password");
}

static Hello with_pass(Hello hello, Pass pass, const KeyPair *issuer) {
    PassText text;
    Error error;
    assert_ok(pass_sign(&pass, issuer, &text, &error), &error);
    memcpy(hello.credentials.pass, text.text, sizeof hello.credentials.pass);
    return hello;
}

static void pass_binds_its_holder_and_need_not_outlast_the_seat(void **state) {
    KeyPair issuer;
    assert_true(sodium_init() >= 0);
    crypto_sign_keypair(issuer.public_key.bytes, issuer.secret);
    Venue *venue = open_locked(state, (AdmissionOptions){.issuer = &issuer.public_key});
    const int64_t expires = (int64_t)venue->now + 5;
    const Pass for_ann = {.expires = expires, .name = "Ann", .game = "arena"};
    stranger_expect_refusal(
        stranger_greet(venue, 1, with_pass((Hello){.game = "tally"}, for_ann, &issuer)),
        REFUSAL_PASS, "for the game arena");
    const Hello hello = with_pass((Hello){.name = "Eve", .is_private = true}, for_ann, &issuer);
    Stranger *ann = stranger_sit(venue, 1, hello);
    assert_string_equal(ann->welcome.game.name, "arena");
    expect_members(ann, "p:Ann ");

    const Pass invitation = {.expires = expires, .match_id = 1};
    stranger_expect_refusal(
        stranger_greet(venue, 2, with_pass((Hello){.match_id = 2}, invitation, &issuer)),
        REFUSAL_PASS, "for match 1");
    assert_int_equal(
        stranger_sit(venue, 2, with_pass((Hello){0}, invitation, &issuer))->welcome.match_id, 1);

    stranger_hang_up(ann, DISCONNECT_TIMED_OUT);
    venue_run(venue, 6);
    stranger_expect_refusal(stranger_greet(venue, 3, hello), REFUSAL_PASS, "expired");
    assert_true(stranger_sit(venue, 1, hello)->welcome.resumed);
}

static void ask(Stranger *stranger, const DownloadMessage *message) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    stranger_send(stranger, CHANNEL_DOWNLOAD, bytes, download_encode(message, bytes));
}

static void download_that_makes_progress_puts_off_the_limit_on_loading(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Stranger *loader = stranger_greet(venue, 1, (Hello){.game = "spaceship"});
    const Content listed = parcel_manifest(venue->parcels[3]);
    uint32_t size;
    const uint8_t *bytes = parcel_find(venue->parcels[3], &listed.hash, &size);
    Manifest manifest;
    Error error;
    assert_ok(manifest_decode(bytes, size, &manifest, &error), &error);
    const Content file = manifest.items[0].content;
    manifest_free(&manifest);

    stranger_wait(loader, LOBBY_READY_SECONDS - 10);
    ask(loader, &(DownloadMessage){.kind = DOWNLOAD_ASK});
    ask(loader, &(DownloadMessage){.kind = DOWNLOAD_WANT,
                                   .range_count = 1,
                                   .ranges = {{file.hash, 0, file.size}}});
    stranger_wait(loader, 20);
    assert_true(loader->download_bytes > file.size);
    assert_false(loader->is_gone);
    stranger_wait(loader, LOBBY_READY_SECONDS);
    stranger_expect_refusal(loader, REFUSAL_TOO_SLOW, "to load");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(everyone_learns_who_comes_and_goes),
        VENUE_TEST(chat_is_clean_stays_in_its_match_and_has_a_rate),
        VENUE_TEST(spectators_watch_a_full_match_unknown_to_its_rules),
        VENUE_TEST(spectator_is_sent_what_it_follows_or_roams_over),
        VENUE_TEST(private_match_is_reached_only_by_its_code),
        VENUE_TEST(guessing_codes_is_slowed),
        VENUE_TEST(list_and_advert_count_the_people_and_put_open_matches_first),
        VENUE_TEST(password_guards_seats_and_the_list),
        VENUE_TEST(pass_binds_its_holder_and_need_not_outlast_the_seat),
        VENUE_TEST(download_that_makes_progress_puts_off_the_limit_on_loading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
