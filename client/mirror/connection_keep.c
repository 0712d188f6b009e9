#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "client/mirror/connection_private.h"

static const double SUSPICION_SECONDS = 2; // Four heartbeats of a quiet match.
static const double BRISK_SECONDS = 0.7;   // In a moving match. Longer than a heartbeat.
static const double REDIAL_SECONDS = 0.5;  // After a call that failed.
static const double MOVE_SECONDS = 10;     // The least time that a redirect in mid-play is given.
static const double RETURN_SECONDS = 0.25; // Each return to a gateway waits this much longer.
enum { BRISK_SNAPSHOTS = 8 };              // So many may be lost in a row, if they are far apart.

static bool is_over(const Connection *connection) {
    return connection->state == CONNECTION_ENDED || connection->state == CONNECTION_FAILED;
}

void connection_stop(Connection *connection, ConnectionState state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(connection->message, sizeof connection->message, format, arguments);
    va_end(arguments);
    connection->state = state;
    connection->talk = TALK_NONE;
    connection->is_mending = connection->is_returning = false;
    line_hang_up(&connection->line, DISCONNECT_LEFT);
}

void connection_fail(Connection *connection, const char *why) {
    connection_stop(connection, CONNECTION_FAILED, "%s %s: %s",
                    connection->state == CONNECTION_JOINING ? "cannot join" : "disconnected from",
                    address_text(connection->line.server).text, why);
}

void connection_dial(Connection *connection) {
    connection->is_returning = false;
    connection->next_dial = connection->now + REDIAL_SECONDS;
    if (!line_dial(&connection->line) && !connection->is_mending) {
        connection_fail(connection, "too many connections are open");
    }
}

static double grace_seconds(const Connection *connection) {
    return connection->never_reconnects ? 0 : connection->briefing.welcome.grace_ms / 1000.0;
}

static void start_mending(Connection *connection, double seconds) {
    if (!connection->is_mending) {
        connection->is_mending = true;
        connection->give_up_at = connection->now + seconds;
        connection->next_dial = connection->now;
    }
}

void connection_mended(Connection *connection) {
    connection->is_mending = false;
    connection->redirects_in_a_row = 0;
    line_cancel_dial(&connection->line);
}

// The hello keeps the ticket that failed, so that the gateway can choose otherwise.
bool connection_return(Connection *connection) {
    if (connection->state != CONNECTION_JOINING || !connection->is_referred ||
        connection->stats.returns == CONNECTION_RETURNS_MAX) {
        return false;
    }
    line_move(&connection->line, connection->gateway, &connection->gateway_key);
    connection->next_dial = connection->now + connection->stats.returns++ * RETURN_SECONDS;
    connection->is_referred = false;
    connection->is_returning = true;
    connection->redirects_in_a_row = 0;
    connection->talk = TALK_NONE;
    return true;
}

void connection_follow(Connection *connection, const Redirect *redirect) {
    if (connection->redirects_in_a_row++ == CONNECTION_REDIRECTS_MAX) {
        Error why;
        error_format(&why, "redirected more than %d times", CONNECTION_REDIRECTS_MAX);
        connection_fail(connection, why.message);
        return;
    }
    connection->stats.redirects++;
    PublicKey key;
    memcpy(key.bytes, redirect->key, sizeof key.bytes);
    if (redirect->ticket.size > 0 && connection->state == CONNECTION_JOINING &&
        !connection->is_referred) {
        connection->gateway = connection->line.server;
        connection->gateway_key = connection->line.key;
        connection->is_referred = true;
    }
    line_move(&connection->line, redirect->address, redirect->has_key ? &key : NULL);
    if (connection->is_referred) {
        line_settle(&connection->line); // A whole fleet has one key, and may share a host.
    }
    connection->hello.ticket = redirect->ticket;
    if (connection->hello.resume_only) {
        connection->hello.match_id = 0; // Its new server may number the match otherwise.
    }
    connection->talk = TALK_NONE;
    if (connection->state != CONNECTION_JOINING) {
        start_mending(connection, fmax(grace_seconds(connection), MOVE_SECONDS));
    }
    connection_dial(connection);
}

static void lose(Connection *connection, DisconnectReason reason, uint32_t version) {
    const bool had_joined = connection->state != CONNECTION_JOINING;
    // A server that is restarting may take one more call on its way out.
    const bool is_leaving =
        reason == DISCONNECT_SHUTDOWN && connection->is_mending && connection->talk != TALK_SEATED;
    if (is_leaving || (reason == DISCONNECT_TIMED_OUT &&
                       (connection->is_mending || grace_seconds(connection) > 0))) {
        // A call that is already on its way may yet be answered.
        line_drop_peer(&connection->line);
        connection->talk = TALK_NONE;
        start_mending(connection, grace_seconds(connection));
        return;
    }
    if (connection_return(connection)) {
        return;
    }
    connection_fail(connection, line_explain(reason, version).message);
    if (had_joined && reason == DISCONNECT_SHUTDOWN) {
        connection->state = CONNECTION_ENDED;
    }
}

static void greet(Connection *connection) {
    connection->rebrief.first_snapshot = 0;
    connection_await_briefing(connection);
    message_send_hello(connection->line.transport, connection->line.peer, &connection->hello);
}

void connection_handle(Connection *connection, const TransportEvent *event, double now) {
    connection->now = now;
    switch (line_handle(&connection->line, event)) {
    case LINE_OPENED:
        greet(connection);
        break;
    case LINE_WRONG_KEY:
        connection->distrusts_server = true;
        connection_fail(connection, LINE_WRONG_KEY_TEXT);
        break;
    case LINE_MESSAGE:
        connection_receive(connection, event);
        break;
    case LINE_CLOSED:
        lose(connection, event->reason, event->version);
        break;
    case LINE_UNANSWERED:
        // Anyone could have sent that refusal, and a full server may be counting our old self.
        connection->next_dial = now + REDIAL_SECONDS;
        if (connection->is_mending) {
            connection->redirects_in_a_row = 0;
            line_try_spare(&connection->line);
        } else {
            lose(connection, event->reason, event->version);
        }
        break;
    case LINE_NOTHING:
        break;
    }
}

// How long a seated client waits for a snapshot before it dials again.
static double patience_seconds(const Connection *connection) {
    const GameInfo *game = &connection->briefing.welcome.game;
    if (!connection->is_brisk || connection->tempo.is_paused || connection->tempo.slowdown > 1) {
        return SUSPICION_SECONDS;
    }
    const double period = (double)game->ticks_per_snapshot / game->tick_rate;
    return fmin(SUSPICION_SECONDS, fmax(BRISK_SECONDS, BRISK_SNAPSHOTS * period));
}

// While dialling or loading nothing is owed to us, and the transport's own limits hold.
static double silence_deadline(const Connection *connection) {
    if (connection->talk == TALK_NONE || connection->talk == TALK_LOADING) {
        return (double)INFINITY;
    }
    if (connection->talk == TALK_SEATED && grace_seconds(connection) > 0) {
        return connection->is_mending ? (double)INFINITY
                                      : connection->last_progress + patience_seconds(connection);
    }
    return connection->last_progress + LINE_SILENCE_MS / 1000.0;
}

static double dial_deadline(const Connection *connection) {
    if (connection->is_returning) {
        return connection->next_dial;
    }
    const bool needs_peer = connection->talk == TALK_NONE || connection->talk == TALK_SEATED;
    return connection->is_mending && needs_peer && !connection->line.dialled ? connection->next_dial
                                                                             : (double)INFINITY;
}

double connection_keep_deadline(const Connection *connection) {
    const double end = connection->is_mending ? connection->give_up_at : (double)INFINITY;
    return fmin(end, fmin(silence_deadline(connection), dial_deadline(connection)));
}

void connection_keep(Connection *connection) {
    if (is_over(connection)) {
        return;
    }
    if (connection->now >= silence_deadline(connection)) {
        if (connection->talk == TALK_SEATED && grace_seconds(connection) > 0) {
            const double head_start = SUSPICION_SECONDS - patience_seconds(connection);
            start_mending(connection, grace_seconds(connection) + head_start);
        } else {
            lose(connection, DISCONNECT_TIMED_OUT, 0);
        }
    }
    if (connection->is_mending && connection->now >= connection->give_up_at) {
        connection_fail(connection, line_explain(DISCONNECT_TIMED_OUT, 0).message);
    } else if (connection->now >= dial_deadline(connection)) {
        connection_dial(connection);
    }
}
