// Each receive_ function acts only if its reader has not failed.
#include "client/mirror/connection_private.h"

static bool may_do_better_elsewhere(RefusalReason reason) {
    return reason == REFUSAL_NO_SUCH_MATCH || reason == REFUSAL_MATCH_FULL ||
           reason == REFUSAL_SERVER_FULL || reason == REFUSAL_PASS || reason == REFUSAL_DRAINING ||
           reason == REFUSAL_OVERLOADED || reason == REFUSAL_UNKNOWN_GAME;
}

static void receive_refusal(Connection *connection, Reader *reader) {
    Refusal refusal;
    message_read_refusal(reader, &refusal);
    if (!*reader->failed &&
        !(may_do_better_elsewhere(refusal.reason) && connection_return(connection))) {
        connection->refusal = refusal.reason;
        line_drop_peer(&connection->line); // There is no seat left to give up.
        const char *verb = connection->state == CONNECTION_JOINING ? "cannot join"
                           : connection->is_mending                ? "cannot return to"
                                                                   : "dropped by";
        connection_stop(connection, CONNECTION_FAILED, "%s %s: %s", verb,
                        address_text(connection->line.server).text, refusal.text);
    }
}

static void receive_ended(Connection *connection, Reader *reader) {
    Ended ended;
    message_read_ended(reader, &ended);
    if (!*reader->failed) {
        connection->stats.is_finished = ended.reason == ENDED_FINISHED;
        connection_stop(connection,
                        ended.reason == ENDED_FAILED ? CONNECTION_FAILED : CONNECTION_ENDED, "%s",
                        ended.text);
    }
}

static void receive_redirect(Connection *connection, Reader *reader) {
    Redirect redirect;
    message_read_redirect(reader, &redirect);
    if (!*reader->failed) {
        connection_follow(connection, &redirect);
    }
}

void connection_enter(Connection *connection) {
    connection->talk = TALK_ENTERING;
    connection->last_progress = connection->now;
    message_send_ready(connection->line.transport, connection->line.peer);
}

void connection_await_briefing(Connection *connection) {
    connection->talk = TALK_BRIEFING;
    connection->last_progress = connection->now;
    connection->has_seat = false;
    connection->heard_tick = 0;
    connection->notice.kind = NOTICE_NONE;
    connection->arriving_notice = (Notice){0};
    connection->tempo = (Tempo){.slowdown = 1};
    briefing_free(&connection->arriving);
}

static void adopt_briefing(Connection *connection, Briefing *briefing) {
    briefing_move(&connection->briefing, briefing);
    connection->edition++;
}

// What describes the seat holds at once. What describes the scene waits for that scene.
static void queue_briefing(Connection *connection) {
    Welcome *welcome = &connection->briefing.welcome;
    const GameInfo shown = welcome->game;
    *welcome = connection->arriving.welcome;
    welcome->game = shown;
    briefing_move(&connection->next_briefing, &connection->arriving);
}

// From now on a hello asks for this seat and no other.
static void claim_seat(Hello *hello, uint32_t match_id) {
    hello->resume_only = true;
    hello->match_id = match_id;
    hello->new_match = hello->is_private = false;
    hello->ticket.size = 0;
}

static void accept_briefing(Connection *connection) {
    const GameInfo *game = &connection->arriving.welcome.game;
    if (connection->feed && strcmp(game->name, connection->briefing.welcome.game.name) != 0) {
        connection_fail(connection, "the game has changed there; join it again");
        return;
    }
    if (connection->state == CONNECTION_JOINING) {
        connection->state = CONNECTION_LOADING;
    }
    const bool has_shown = connection->state == CONNECTION_PLAYING;
    Feed **feed = has_shown ? &connection->next_feed : &connection->feed;
    feed_destroy(*feed);
    *feed = feed_create(game);
    if (has_shown) {
        queue_briefing(connection);
    } else {
        adopt_briefing(connection, &connection->arriving);
    }
    if (!*feed) {
        connection_stop(connection, CONNECTION_FAILED, "no memory for the scene");
        return;
    }
    mirror_start_at((*feed)->mirror, connection->rebrief.first_snapshot);
    if (connection->discards_scene) {
        mirror_discard_scene((*feed)->mirror);
    }
    if (connection->is_referred) { // The ticket may expire while the art loads.
        claim_seat(&connection->hello, connection->briefing.welcome.match_id);
    }
    connection->welcomes++;
    connection->stats.snapshot_tick = 0; // A restored match is back at an earlier tick.
    if (connection->state == CONNECTION_LOADING) {
        connection->stats.reconnects += connection->is_mending;
        connection->talk = TALK_LOADING;
        connection_mended(connection);
    } else {
        connection_enter(connection);
    }
}

static void receive_briefing(Connection *connection, MessageKind kind, Reader *reader) {
    briefing_read(&connection->arriving, kind, reader);
    connection->last_progress = connection->now;
    if (!*reader->failed && briefing_is_complete(&connection->arriving)) {
        accept_briefing(connection);
    }
}

static Feed *fed(const Connection *connection) {
    return connection->next_feed ? connection->next_feed : connection->feed;
}

static void retire_feed(Connection *connection) {
    const MirrorStats mirror = mirror_stats(connection->feed->mirror);
    connection->stats.checksums += mirror.checksums;
    connection->stats.mismatches += mirror.mismatches;
    feed_destroy(connection->feed);
    connection->feed = connection->next_feed;
    connection->next_feed = NULL;
    adopt_briefing(connection, &connection->next_briefing);
}

// The seat and the first snapshot travel on different channels, so either may come first.
static void start_if_entered(Connection *connection) {
    if (connection->talk != TALK_ENTERING || !connection->has_seat ||
        !fed(connection)->playout.newest_tick) {
        return;
    }
    if (connection->next_feed) {
        retire_feed(connection);
    }
    connection->stats.reconnects += connection->is_mending;
    connection->rebriefs += connection->is_rebriefing;
    connection->is_rebriefing = false;
    connection->state = CONNECTION_PLAYING;
    connection->talk = TALK_SEATED;
    connection_mended(connection);
    feed_start(connection->feed, &connection->briefing.welcome.game, CONNECTION_SENDS_PER_SECOND,
               connection->now);
    connection->controls =
        input_message_confine(&connection->controls, &connection->briefing.welcome.game);
    input_latch_note(&connection->feed->input.latch, &connection->controls);
}

static void receive_seated(Connection *connection, Reader *reader) {
    Seated seated;
    message_read_seated(reader, &seated);
    if (!*reader->failed) {
        connection->player_id = seated.player_id;
        connection->has_seat = true;
        connection->members.count = 0;
        connection->outlook.is_view_sent = connection->outlook.is_watch_sent = false;
        claim_seat(&connection->hello, connection->briefing.welcome.match_id);
        start_if_entered(connection);
    }
}

static void receive_member(Connection *connection, Reader *reader) {
    Member member;
    company_read_member(reader, &member);
    if (!*reader->failed && !company_update(&connection->members, &member)) {
        *reader->failed = true;
    }
}

static void receive_chat(Connection *connection, Reader *reader) {
    ChatLine line;
    company_read_chat(reader, &line);
    if (!*reader->failed) {
        connection->chat[connection->chat_count++ % CONNECTION_CHAT_LINES] = line;
    }
}

static void receive_rebrief(Connection *connection, Reader *reader) {
    const Rebrief rebrief = notice_read_rebrief(reader);
    if (!*reader->failed) {
        connection->rebrief = rebrief;
        connection->is_rebriefing = true;
        connection_await_briefing(connection);
        notice_send_rebrief(connection->line.transport, connection->line.peer, rebrief);
    }
}

static void set_clock_speed(Connection *connection) {
    const bool stands = connection->tempo.is_paused || connection->notice.kind == NOTICE_RUN_ERROR;
    playout_set_speed(&fed(connection)->playout, stands ? 0 : 1.0 / connection->tempo.slowdown);
}

static void receive_notice(Connection *connection, Reader *reader) {
    if (notice_read(reader, &connection->arriving_notice) && !*reader->failed) {
        connection->notice = connection->arriving_notice;
        connection->arriving_notice = (Notice){0};
        connection->notices++;
        set_clock_speed(connection);
    }
}

static void receive_tempo(Connection *connection, Reader *reader) {
    const Tempo tempo = notice_read_pace(reader);
    if (!*reader->failed) {
        connection->tempo = tempo;
        set_clock_speed(connection);
    }
}

static void receive_control(Connection *connection, const TransportEvent *event) {
    bool failed = false;
    uint32_t kind;
    Reader reader = message_open(connection->unpacker, event->bytes, event->size, &kind, &failed);
    if (kind == MESSAGE_REFUSAL) {
        receive_refusal(connection, &reader);
    } else if (kind == MESSAGE_ENDED) {
        receive_ended(connection, &reader);
    } else if (kind == MESSAGE_REDIRECT) {
        receive_redirect(connection, &reader);
    } else if (kind == MESSAGE_REBRIEF && connection->feed) {
        receive_rebrief(connection, &reader);
    } else if (kind == MESSAGE_NOTICE && connection->has_seat) {
        receive_notice(connection, &reader);
    } else if (kind == MESSAGE_PACE && connection->has_seat) {
        receive_tempo(connection, &reader);
    } else if (kind >= MESSAGE_KIND_COUNT) {
        // A later server may have more to say, so these never end the connection.
        if (connection->control_handler && !failed) {
            connection->control_handler(connection->control_context, kind, &reader);
            connection->stats.bad_messages += failed;
        }
        return;
    } else if (connection->talk == TALK_BRIEFING) {
        receive_briefing(connection, (MessageKind)kind, &reader);
    } else if (kind == MESSAGE_SEATED && connection->talk == TALK_ENTERING) {
        receive_seated(connection, &reader);
    } else if (kind == MESSAGE_SURVEY && connection->has_seat) {
        body_watch_receive(&connection->bodies, &reader);
    } else if (kind == MESSAGE_MEMBER && connection->has_seat) {
        receive_member(connection, &reader);
    } else if (kind == MESSAGE_CHAT && connection->has_seat) {
        receive_chat(connection, &reader);
    } else {
        failed = true;
    }
    if (failed) {
        connection->stats.bad_messages++;
        connection_stop(connection, CONNECTION_FAILED,
                        "%s sent a message that this client cannot use",
                        address_text(connection->line.server).text);
    }
}

static void receive_snapshot(Connection *connection, const TransportEvent *event) {
    if (connection->is_rebriefing && connection->talk < TALK_ENTERING) {
        return; // It is of the old scene, and was overtaken.
    }
    MirrorReceipt receipt;
    if (connection->talk < TALK_ENTERING ||
        !feed_receive(fed(connection), connection->unpacker, event->bytes, event->size,
                      connection->now, &receipt)) {
        connection->stats.bad_messages++;
        return;
    }
    connection->last_progress = connection->now;
    if (receipt.tick > connection->heard_tick) {
        connection->is_brisk = connection->heard_tick > 0 && !receipt.is_quiet;
        connection->heard_tick = receipt.tick;
    }
    if (receipt.completes_tick) {
        connection->stats.snapshots++;
        if (receipt.tick > connection->stats.snapshot_tick) {
            connection->stats.snapshot_tick = receipt.tick;
        }
    }
    if (connection->talk == TALK_SEATED) {
        connection_mended(connection);
    }
    start_if_entered(connection);
}

void connection_receive(Connection *connection, const TransportEvent *event) {
    connection->stats.messages_in++;
    connection->stats.bytes_in += event->size;
    if (event->channel == CHANNEL_SNAPSHOT) {
        receive_snapshot(connection, event);
    } else if (event->channel == CHANNEL_CONTROL) {
        receive_control(connection, event);
    } else if (event->channel == CHANNEL_DOWNLOAD && connection->download_handler) {
        connection->download_handler(connection->download_context, event->bytes, event->size);
    }
}
