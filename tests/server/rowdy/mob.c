#include "tests/server/rowdy/mob.h"

#include <stdio.h>
#include <stdlib.h>

#include "protocol/company.h"
#include "protocol/input_message.h"
#include "protocol/link/cookie.h"
#include "protocol/listing.h"
#include "protocol/message.h"
#include "shared/base/random.h"
#include "tests/server/rowdy/caller.h"

enum {
    PATIENCE_STEPS = MOB_STEPS_PER_SECOND / 4, // With each stage of connecting.
    BURST = 12,                                // Messages in a step, which the link lets through.
    CRUMBS_PER_STEP = 2 * MOB_CALLERS_MAX,
    PILE_STEPS = 5 * MOB_STEPS_PER_SECOND, // Of bursts, whose answers the server will hold.
};

typedef struct {
    Caller caller;
    uint32_t steps; // In its stage.
} Rowdy;

typedef enum { STAYS_OUT, JOINS, CREATES } Entry;

typedef struct {
    const char *name;
    CallerStage stage; // It behaves until it gets this far.
    Entry entry;
    void (*act)(Mob *, Rowdy *); // In each step from then on.
} Vice;

struct Mob {
    MobOptions options;
    const Vice *vice;
    Random random;
    uint32_t share; // Of the flood, for each.
    uint8_t noise[1 << 16];
    Rowdy rowdies[MOB_CALLERS_MAX];
};

// Datagrams

static void send_garbage(Mob *mob, Rowdy *rowdy) {
    for (uint32_t i = 0; i < mob->share; i++) {
        caller_send_raw(&rowdy->caller, mob->noise + random_below(&mob->random, 1 << 15),
                        random_below(&mob->random, DATAGRAM_BYTES_MAX));
    }
}

static void send_oversized(Mob *mob, Rowdy *rowdy) {
    for (uint32_t i = 0; i < mob->share; i += 16) {
        caller_send_raw(&rowdy->caller, mob->noise,
                        DATAGRAM_BYTES_MAX + 1 + random_below(&mob->random, i % 256 ? 100 : 60000));
    }
}

static void ask_for_cookies(Mob *mob, Rowdy *rowdy) {
    uint8_t bytes[COOKIE_MESSAGE_BYTES];
    cookie_encode(&(CookieMessage){0}, bytes);
    for (uint32_t i = 0; i < mob->share; i++) {
        caller_send_raw(&rowdy->caller, bytes, sizeof bytes);
    }
}

static void open_by_half(Mob *mob, Rowdy *rowdy) {
    for (uint32_t i = 0; i < mob->share; i++) {
        caller_connect(&rowdy->caller);
    }
    if (rowdy->steps == COOKIE_PERIOD_SECONDS * MOB_STEPS_PER_SECOND / 2) {
        rowdy->caller.stage = CALLER_IDLE;
    }
}

// Each claims to begin a message of 32 MiB.
static void send_fragments(Mob *mob, Rowdy *rowdy) {
    for (uint32_t i = 0; i < mob->share; i++) {
        const uint16_t number = htons((uint16_t)(2 + rowdy->steps + i));
        const ENetProtocolSendFragment command = {
            {ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, CHANNEL_CONTROL, number},
            .startSequenceNumber = number,
            .fragmentCount = htonl(1 << 20),
            .totalLength = htonl(32 << 20)};
        caller_add(&rowdy->caller, &command, sizeof command);
        caller_flush(&rowdy->caller);
    }
}

// What follows a message that never comes has to be kept.
static void leave_gaps(Mob *mob, Rowdy *rowdy) {
    Caller *caller = &rowdy->caller;
    if (rowdy->steps == 0) {
        caller->numbers[CHANNEL_CONTROL]++;
        caller->numbers[CHANNEL_DOWNLOAD]++;
    }
    for (uint32_t i = 0; i < BURST; i++) {
        transport_send(&caller->transport, 0, i % 2 ? CHANNEL_CONTROL : CHANNEL_DOWNLOAD,
                       mob->noise, MESSAGE_BYTES_MAX);
    }
}

// Messages

static void send_input(Rowdy *rowdy, uint32_t frames) {
    InputMessage message = {
        .ack.wants_repair = true, .first = 1 + rowdy->steps * frames, .count = frames};
    uint8_t bytes[MESSAGE_BYTES_MAX];
    transport_send(&rowdy->caller.transport, 0, CHANNEL_INPUT, bytes,
                   input_message_encode(&message, bytes));
}

static void flood_input(Mob *mob, Rowdy *rowdy) {
    for (uint32_t i = 0; rowdy->steps > 0 && i < mob->share; i++) {
        send_input(rowdy, INPUT_FRAMES_MAX);
        caller_flush(&rowdy->caller);
    }
}

static void replay_input(Mob *mob, Rowdy *rowdy) {
    Caller *caller = &rowdy->caller;
    caller_flush(caller);
    send_input(rowdy, 1);
    const size_t size = caller->size;
    for (uint32_t i = 0; i < mob->share; i++) {
        caller->size = size;
        caller_flush(caller);
    }
}

static void flood_chat(Mob *mob, Rowdy *rowdy) {
    (void)mob;
    char text[CHAT_TEXT_BYTES] = "";
    memset(text, 'a', sizeof text - 1);
    for (uint32_t i = 0; i < BURST; i++) {
        company_send_say(&rowdy->caller.transport, 0, text);
    }
}

static void send_download(Rowdy *rowdy, const DownloadMessage *message) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    transport_send(&rowdy->caller.transport, 0, CHANNEL_DOWNLOAD, bytes,
                   download_encode(message, bytes));
}

static void flood_asks(Mob *mob, Rowdy *rowdy) {
    (void)mob;
    for (uint32_t i = 0; i < BURST; i++) {
        send_download(rowdy, &(DownloadMessage){.kind = DOWNLOAD_ASK});
    }
}

// Each byte draws a reliable message. Between them they want no more than the worker will send.
static void download_by_the_byte(Mob *mob, Rowdy *rowdy) {
    if (rowdy->steps == 0) {
        send_download(rowdy, &(DownloadMessage){.kind = DOWNLOAD_ASK});
    }
    const uint32_t share = CRUMBS_PER_STEP / mob->options.callers;
    DownloadMessage want = {.kind = DOWNLOAD_WANT, .range_count = share < BURST ? share : BURST};
    for (uint32_t i = 0; i < want.range_count; i++) {
        want.ranges[i] = (DownloadRange){rowdy->caller.manifest.hash, 0, 1};
    }
    if (rowdy->caller.manifest.size > 0) {
        send_download(rowdy, &want);
    }
}

static void never_acknowledge(Mob *mob, Rowdy *rowdy) {
    rowdy->caller.is_deaf = true;
    download_by_the_byte(mob, rowdy);
}

// ENet looks for each of them among all that it has yet to have acknowledged.
static void acknowledge_falsely(Mob *mob, Rowdy *rowdy) {
    if (rowdy->steps < PILE_STEPS) {
        never_acknowledge(mob, rowdy);
        return;
    }
    const ENetProtocolAcknowledge command = {{ENET_PROTOCOL_COMMAND_ACKNOWLEDGE, CHANNEL_INPUT, 1},
                                             .receivedReliableSequenceNumber = 1};
    for (uint32_t i = 0; i < BURST * (sizeof rowdy->caller.commands / sizeof command); i++) {
        caller_add(&rowdy->caller, &command, sizeof command);
    }
}

// Coming in

static void greet(Rowdy *rowdy, Entry entry, const char *password, const char *ticket) {
    Hello hello = {.version = PROTOCOL_VERSION, .new_match = entry == CREATES};
    snprintf(hello.credentials.password, sizeof hello.credentials.password, "%s", password);
    snprintf(hello.credentials.pass, sizeof hello.credentials.pass, "%s", ticket);
    message_send_hello(&rowdy->caller.transport, 0, &hello);
    message_send_ready(&rowdy->caller.transport, 0);
}

static void keep_quiet(Mob *mob, Rowdy *rowdy) {
    (void)mob, (void)rowdy;
}

static void leave_at_once(Mob *mob, Rowdy *rowdy) {
    (void)mob;
    if (rowdy->steps == 2) {
        caller_leave(&rowdy->caller);
    }
}

static void flood_lists(Mob *mob, Rowdy *rowdy) {
    Credentials credentials = {0};
    snprintf(credentials.password, sizeof credentials.password, "%s", mob->options.password);
    listing_send_request(&rowdy->caller.transport, 0, &credentials);
}

static void show_old_ticket(Mob *mob, Rowdy *rowdy) {
    if (rowdy->steps == 0) {
        greet(rowdy, JOINS, "", mob->options.ticket);
    }
}

static void guess_password(Mob *mob, Rowdy *rowdy) {
    if (rowdy->steps == 0) {
        char guess[16];
        snprintf(guess, sizeof guess, "%u", (unsigned)random_below(&mob->random, 1000000));
        greet(rowdy, JOINS, guess, "");
    }
}

static const Vice VICES[] = {
    {"garbage", CALLER_IDLE, STAYS_OUT, send_garbage},
    {"oversized", CALLER_IDLE, STAYS_OUT, send_oversized},
    {"cookies", CALLER_IDLE, STAYS_OUT, ask_for_cookies},
    {"half-open", CALLER_HAS_COOKIE, STAYS_OUT, open_by_half},
    {"fragments", CALLER_OPEN, JOINS, send_fragments},
    {"gaps", CALLER_OPEN, JOINS, leave_gaps},
    {"input", CALLER_OPEN, JOINS, flood_input},
    {"replays", CALLER_OPEN, JOINS, replay_input},
    {"chat", CALLER_OPEN, JOINS, flood_chat},
    {"no-acks", CALLER_OPEN, JOINS, never_acknowledge},
    {"false-acks", CALLER_OPEN, JOINS, acknowledge_falsely},
    {"asks", CALLER_OPEN, JOINS, flood_asks},
    {"crumbs", CALLER_OPEN, JOINS, download_by_the_byte},
    {"joining", CALLER_OPEN, JOINS, leave_at_once},
    {"creating", CALLER_OPEN, CREATES, leave_at_once},
    {"no-hello", CALLER_OPEN, STAYS_OUT, keep_quiet},
    {"lists", CALLER_OPEN, STAYS_OUT, flood_lists},
    {"tickets", CALLER_OPEN, STAYS_OUT, show_old_ticket},
    {"passwords", CALLER_OPEN, STAYS_OUT, guess_password},
};

const char *mob_vice(uint32_t index) {
    return index < COUNT_OF(VICES) ? VICES[index].name : NULL;
}

Mob *mob_create(const MobOptions *options) {
    REQUIRE(options->callers > 0 && options->callers <= MOB_CALLERS_MAX);
    uint32_t index = 0;
    while (mob_vice(index) && strcmp(mob_vice(index), options->vice) != 0) {
        index++;
    }
    if (!mob_vice(index)) {
        return NULL;
    }
    Mob *mob = calloc(1, sizeof *mob);
    REQUIRE(mob);
    mob->options = *options;
    mob->vice = &VICES[index];
    mob->random = (Random){1};
    mob->share = options->flood / options->callers;
    for (size_t i = 0; i < sizeof mob->noise; i++) {
        mob->noise[i] = (uint8_t)random_below(&mob->random, 256);
    }
    for (uint32_t i = 0; i < options->callers; i++) {
        caller_open(&mob->rowdies[i].caller, options->address, options->port);
    }
    return mob;
}

void mob_destroy(Mob *mob) {
    for (uint32_t i = 0; mob && i < mob->options.callers; i++) {
        caller_close(&mob->rowdies[i].caller);
    }
    free(mob);
}

static void step_rowdy(Mob *mob, Rowdy *rowdy) {
    Caller *caller = &rowdy->caller;
    const CallerStage before = caller->stage;
    caller_listen(caller);
    caller_flush(caller);
    rowdy->steps = caller->stage == before ? rowdy->steps + 1 : 0;
    if (caller->stage == mob->vice->stage) {
        if (rowdy->steps == 0 && mob->vice->entry != STAYS_OUT) {
            greet(rowdy, mob->vice->entry, mob->options.password, "");
            caller_flush(caller);
        }
        mob->vice->act(mob, rowdy);
        caller_flush(caller);
    } else if (caller->stage == CALLER_HAS_COOKIE) {
        caller_connect(caller);
        caller->stage = CALLER_CONNECTING;
    } else if (caller->stage == CALLER_IDLE || rowdy->steps > PATIENCE_STEPS) {
        caller_ask(caller);
        rowdy->steps = 0;
    }
}

void mob_step(Mob *mob) {
    for (uint32_t i = 0; i < mob->options.callers; i++) {
        step_rowdy(mob, &mob->rowdies[i]);
    }
}
