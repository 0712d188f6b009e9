#include "server/progress/courier.h"

#include <stdio.h>

#include "server/match/match_progress.h"
#include "server/progress/enquiry.h"
#include "shared/base/utf8.h"

// Someone in the match. Their key is kept here, since their seat is gone when game.leave runs.
typedef struct {
    uint32_t player;
    uint8_t key[STORE_KEY_BYTES];
    char name[PLAYER_NAME_BYTES];
    Enquiry *enquiry;
    uint64_t next_write;
    Blob *unwritten;
    uint32_t scored, unwritten_scores; // A bit for each table.
    double best[PASSBOOK_TABLES_MAX];
} Person;

typedef struct {
    char name[PASSBOOK_TABLE_NAME_BYTES];
    bool lowest_wins;
    Enquiry *enquiry;
} Board;

// It holds nothing of the match's or the game's, which may be gone before it is.
typedef struct CourierRound {
    Store *store;
    char game[STORE_NAME_BYTES];
    uint32_t tick_rate;
    uint64_t clock; // Ticks seen. A match's own may go back.
    uint64_t next_refresh;
    ARRAY(Person) people;
    uint32_t board_count;
    Board boards[PASSBOOK_TABLES_MAX]; // As the passbook's tables.
} Round;

// Going out

static bool write_score(const Round *round, const Person *person, uint32_t table) {
    StoreScore score = {.game = round->game,
                        .table = round->boards[table].name,
                        .name = person->name,
                        .value = person->best[table],
                        .lowest_wins = round->boards[table].lowest_wins};
    memcpy(score.key, person->key, sizeof score.key);
    return store_put_score(round->store, &score);
}

static bool write_progress(const Round *round, const Person *person) {
    StoreProgress progress = {.game = round->game,
                              .name = person->name,
                              .bytes = person->unwritten->bytes,
                              .size = person->unwritten->size};
    memcpy(progress.key, person->key, sizeof progress.key);
    return store_put_progress(round->store, &progress);
}

// What the store's queue has no room for stays, for the next time.
static void write_person(const Round *round, Person *person) {
    if (!person->unwritten && !person->unwritten_scores) {
        return;
    }
    person->next_write = round->clock + (uint64_t)COURIER_WRITE_SECONDS * round->tick_rate;
    if (person->unwritten && write_progress(round, person)) {
        blob_release(person->unwritten);
        person->unwritten = NULL;
    }
    for (uint32_t table = 0; table < round->board_count; table++) {
        if ((person->unwritten_scores >> table & 1) && write_score(round, person, table)) {
            person->unwritten_scores &= ~(1U << table);
        }
    }
}

static void see_off(const Round *round, Person *person) {
    write_person(round, person);
    blob_release(person->unwritten);
    enquiry_release(person->enquiry);
}

static Person *find_person(const Round *round, uint32_t player) {
    for (uint32_t index = 0; index < round->people.count; index++) {
        if (round->people.items[index].player == player) {
            return &round->people.items[index];
        }
    }
    return NULL;
}

static void take_post(Person *person, const Passbook *passbook, const Post *post) {
    memcpy(person->name, post->row.name, sizeof person->name);
    if (post->table == PASSBOOK_NO_TABLE) {
        blob_release(person->unwritten);
        person->unwritten = blob_retain(post->saved);
    } else if (!(person->scored >> post->table & 1) ||
               passbook_beats(&passbook->tables.items[post->table], post->row.value,
                              person->best[post->table])) {
        person->best[post->table] = post->row.value;
        person->scored |= 1U << post->table;
        person->unwritten_scores |= 1U << post->table;
    }
}

static void take_posts(const Round *round, Passbook *passbook) {
    for (uint32_t index = 0; index < passbook->posts.count; index++) {
        const Post *post = &passbook->posts.items[index];
        Person *person = find_person(round, post->row.player);
        if (person) {
            take_post(person, passbook, post);
        }
    }
    passbook_drop_posts(passbook);
}

// Coming in

static bool tell_account(Match *match, uint32_t player, AccountStanding standing,
                         const Blob *saved) {
    uint8_t buffer[PASSBOOK_NEWS_BYTES_MAX];
    Writer news = writer_into(buffer, sizeof buffer);
    passbook_write_account_news(&news, player, standing, saved ? saved->bytes : NULL,
                                saved ? saved->size : 0);
    return !news.failed && match_tell(match, buffer, news.size);
}

static void fetch_account(const Round *round, Person *person, Match *match) {
    const Account *account = passbook_account(match_passbook(match), person->player);
    const AccountStanding standing = account ? account->standing : ACCOUNT_UNTOLD;
    if (standing != ACCOUNT_UNTOLD && standing != ACCOUNT_AWAITED) {
        return;
    }
    // The answer is never taken on the tick that asks, so a join takes as long on any disk that is
    // quicker than a tick.
    if (enquiry_is_answered(person->enquiry)) {
        if (person->enquiry->failed ||
            !tell_account(match, person->player, ACCOUNT_OPEN, person->enquiry->saved)) {
            tell_account(match, person->player, ACCOUNT_UNREAD, NULL);
        }
        enquiry_release(person->enquiry);
        person->enquiry = NULL;
        return;
    }
    if (!person->enquiry) {
        person->enquiry = enquiry_ask_progress(round->store, round->game, person->key);
    }
    if (standing == ACCOUNT_UNTOLD) {
        tell_account(match, person->player, ACCOUNT_AWAITED, NULL);
    }
}

static uint32_t player_with_key(const Round *round, const uint8_t *key) {
    for (uint32_t index = 0; index < round->people.count; index++) {
        if (memcmp(round->people.items[index].key, key, STORE_KEY_BYTES) == 0) {
            return round->people.items[index].player;
        }
    }
    return 0;
}

static void tell_table(const Round *round, uint32_t index, Match *match) {
    const ScoreTable *known = &match_passbook(match)->tables.items[index];
    const Enquiry *answer = round->boards[index].enquiry;
    ScoreTable table = answer->table;
    memcpy(table.name, known->name, sizeof table.name);
    table.lowest_wins = known->lowest_wins;
    for (uint32_t place = 0; place < table.count; place++) {
        table.rows[place].player = player_with_key(round, answer->keys[place]);
    }
    // The answer may be older than this match's own scores.
    for (uint32_t position = 0; position < round->people.count; position++) {
        const Person *person = &round->people.items[position];
        if (person->scored >> index & 1) {
            ScoreRow row = {.player = player_with_key(round, person->key),
                            .value = person->best[index]};
            memcpy(row.name, person->name, sizeof row.name);
            passbook_place(&table, &row);
        }
    }
    if (!passbook_same_rows(&table, known)) {
        uint8_t buffer[PASSBOOK_NEWS_BYTES_MAX];
        Writer news = writer_into(buffer, sizeof buffer);
        passbook_write_table_news(&news, &table);
        match_tell(match, buffer, news.size);
    }
}

static void fetch_scores(Round *round, Match *match) {
    bool is_asking = false;
    for (uint32_t index = 0; index < round->board_count; index++) {
        Board *board = &round->boards[index];
        if (enquiry_is_answered(board->enquiry)) {
            if (!board->enquiry->failed) {
                tell_table(round, index, match);
            }
            enquiry_release(board->enquiry);
            board->enquiry = NULL;
        }
        is_asking |= board->enquiry != NULL;
    }
    if (is_asking || round->clock < round->next_refresh) {
        return;
    }
    round->next_refresh = round->clock + (uint64_t)COURIER_REFRESH_SECONDS * round->tick_rate;
    for (uint32_t index = 0; index < round->board_count; index++) {
        Board *board = &round->boards[index];
        board->enquiry = enquiry_ask_scores(round->store, round->game, board->name);
    }
}

// The round

static Round *begin_round(Store *store, Match *match) {
    Round *round = calloc(1, sizeof *round);
    if (!round) {
        return NULL;
    }
    Passbook *passbook = match_passbook(match);
    passbook->is_served = true;
    round->store = store;
    round->tick_rate = passbook->tick_rate;
    snprintf(round->game, sizeof round->game, "%s", game_info(match_game(match))->name);
    round->board_count = passbook->tables.count;
    for (uint32_t index = 0; index < round->board_count; index++) {
        const ScoreTable *table = &passbook->tables.items[index];
        memcpy(round->boards[index].name, table->name, sizeof table->name);
        round->boards[index].lowest_wins = table->lowest_wins;
    }
    return round;
}

static void meet_people(Round *round, const Match *match, CourierKeyOf *key_of, void *context) {
    uint32_t players[MATCH_PEOPLE_MAX];
    const uint32_t count = match_list_people(match, players);
    for (uint32_t index = 0; index < count; index++) {
        const uint8_t *key =
            find_person(round, players[index]) ? NULL : key_of(context, players[index]);
        if (key && array_push(&round->people, (Person){.player = players[index]})) {
            memcpy(round->people.items[round->people.count - 1].key, key, STORE_KEY_BYTES);
            round->next_refresh = 0; // Some of the rows may be theirs.
        }
    }
}

void courier_before_tick(Courier *courier, Store *store, Match *match, CourierKeyOf *key_of,
                         void *context) {
    Passbook *passbook = store ? match_passbook(match) : NULL;
    if (!passbook || !passbook->is_served) {
        courier_free(courier); // The match has been replaced, and may declare other tables.
    }
    if (passbook && !courier->round) {
        courier->round = begin_round(store, match);
    }
    Round *round = courier->round;
    if (!passbook || !round) {
        return;
    }
    round->clock++;
    meet_people(round, match, key_of, context);
    take_posts(round, passbook); // From handlers that run between ticks.
    fetch_scores(round, match);
    for (uint32_t index = 0; passbook->keeps_progress && index < round->people.count; index++) {
        fetch_account(round, &round->people.items[index], match);
    }
}

void courier_after_tick(Courier *courier, Match *match) {
    Round *round = courier->round;
    if (!round) {
        return;
    }
    take_posts(round, match_passbook(match));
    uint32_t players[MATCH_PEOPLE_MAX];
    const uint32_t count = match_list_people(match, players);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < round->people.count; index++) {
        Person *person = &round->people.items[index];
        bool is_here = false;
        for (uint32_t other = 0; other < count && !is_here; other++) {
            is_here = players[other] == person->player;
        }
        if (!is_here) {
            see_off(round, person);
            round->next_refresh = 0; // An answer on its way lacks what they have just scored.
            continue;
        }
        if (round->clock >= person->next_write) {
            write_person(round, person);
        }
        if (kept++ != index) {
            round->people.items[kept - 1] = *person;
        }
    }
    round->people.count = kept;
}

void courier_free(Courier *courier) {
    Round *round = courier->round;
    if (!round) {
        return;
    }
    for (uint32_t index = 0; index < round->people.count; index++) {
        see_off(round, &round->people.items[index]);
    }
    for (uint32_t index = 0; index < round->board_count; index++) {
        enquiry_release(round->boards[index].enquiry);
    }
    array_free(&round->people);
    free(round);
    courier->round = NULL;
}
