// Who is let in, and to which table.
#include <stdio.h>
#include <string.h>

#include "protocol/trust/vetting.h"
#include "server/cluster/referral.h"
#include "server/host/lobby_parts.h"
#include "shared/content/catalog.h"

static const char USE_THE_GATEWAY[] =
    "this server is one of a fleet; join through the fleet's own address, that of its gateway";

// Here and below, false means that the guest has been turned away.
static bool turn_away(Lobby *lobby, Guest *guest, const Refusal *refusal) {
    guest_refuse(lobby, guest, refusal->reason, "%s", refusal->text);
    return false;
}

static bool check_bans(Lobby *lobby, Guest *guest) {
    Ban ban;
    const bool is_banned = bans_forbid(lobby->shared.options.bans, &guest->key, guest->host, &ban);
    if (is_banned) {
        guest_refuse_banned(lobby, guest, &ban);
    }
    return !is_banned;
}

static bool check_credentials(Lobby *lobby, Guest *guest, const Credentials *credentials,
                              Pass *pass) {
    const LobbyOptions *options = &lobby->shared.options;
    const PeerInfo peer = transport_peer_info(options->transport, guest->peer);
    const double wall_seconds =
        options->admission ? options->wall_seconds(options->wall_context) : 0;
    Refusal refusal;
    return vetting_check_credentials(options->admission, &peer, credentials, wall_seconds, pass,
                                     &refusal) ||
           turn_away(lobby, guest, &refusal);
}

// What is wrong with the ticket, or NULL.
static const char *judge_ticket(const LobbyOptions *options, const Applicant *applicant,
                                Referral *out) {
    if (applicant->hello.ticket.size == 0) {
        return USE_THE_GATEWAY;
    }
    if (!referral_open(&applicant->hello.ticket, options->fleet, &applicant->key, out)) {
        return "the gateway's ticket is not valid here; its operator must give the gateway and the "
               "servers the same fleet secret and release";
    }
    if (referral_has_expired(out, options->wall_seconds(options->wall_context))) {
        return "the gateway's ticket has expired; if that goes on, its operator must set the "
               "fleet's clocks";
    }
    return directory_is_server(options->directory, out->server)
               ? NULL
               : "the gateway's ticket is for another server; join again";
}

static bool hold_to_ticket(Lobby *lobby, Guest *guest, Applicant *applicant) {
    Referral referral;
    const char *fault = judge_ticket(&lobby->shared.options, applicant, &referral);
    if (fault) {
        guest_refuse(lobby, guest, REFUSAL_PASS, "%s", fault);
        return false;
    }
    Hello *hello = &applicant->hello;
    applicant->is_referred = true;
    applicant->may_create = referral.may_create;
    hello->match_id = referral.number;
    memcpy(hello->game, referral.game, sizeof hello->game);
    memcpy(hello->code, referral.code, sizeof hello->code);
    if (referral.name[0]) {
        memcpy(hello->name, referral.name, sizeof hello->name);
    }
    return true;
}

// Whoever has a seat was let in before, and must not lose it because their pass has since expired.
static bool let_in(Lobby *lobby, Guest *guest, Applicant *applicant) {
    Hello *hello = &applicant->hello;
    if (hello->resume_only || directory_has_seat(lobby->shared.options.directory, applicant)) {
        hello->resume_only = true; // Another worker may free the seat at any moment.
        return true;
    }
    if (lobby->shared.options.fleet) {
        return hold_to_ticket(lobby, guest, applicant);
    }
    Pass pass;
    if (!check_credentials(lobby, guest, &hello->credentials, &pass)) {
        return false;
    }
    applicant->is_invited = pass.match_id != 0;
    Refusal refusal;
    return vetting_hold_to_pass(&pass, hello, &refusal) || turn_away(lobby, guest, &refusal);
}

static void send_on(Lobby *lobby, Guest *guest, const Redirect *message) {
    message_send_redirect(lobby->shared.options.transport, guest->peer, message);
    lobby->shared.counters.redirects++;
    lobby_drop_guest(lobby, guest, DISCONNECT_REFUSED);
}

static void redirect(Lobby *lobby, Guest *guest, const Applicant *applicant,
                     const Berth *placement) {
    const LobbyOptions *options = &lobby->shared.options;
    Redirect message = {.address = {ADDRESS_ANY, placement->port}, .has_key = options->key != NULL};
    if (options->key) {
        memcpy(message.key, options->key->bytes, sizeof message.key);
    }
    if (applicant->is_referred) {
        message.ticket = applicant->hello.ticket; // The other worker will ask for it too.
    }
    send_on(lobby, guest, &message);
}

static const char *texture_name(const void *catalog, uint32_t texture) {
    return catalog_texture(catalog, texture)->name;
}

void entrance_welcome(Lobby *lobby, Guest *guest, bool is_resumed, double now) {
    const Room *room = &guest->table->room;
    const LobbyOptions *options = &lobby->shared.options;
    guest->state = GUEST_LOADING;
    lobby_set_deadline(lobby, guest, now + LOBBY_READY_SECONDS);
    const Catalog *catalog = game_catalog(room->game);
    Welcome message = {.match_id = room->id,
                       .texture_count = catalog_count(catalog),
                       .game = *room->info,
                       .grace_ms = (uint32_t)(options->grace_seconds * 1000),
                       .resumed = is_resumed};
    memcpy(message.code, guest->table->code.text, sizeof message.code);
    message_send_welcome(options->transport, guest->peer, &message, texture_name, catalog);
}

static void tell_replaced(Lobby *lobby, const Guest *guest) {
    if (guest->peer) {
        const Refusal refusal = {REFUSAL_REPLACED,
                                 "another client with the same identity has taken over"};
        guest_send_refusal(lobby, guest, &refusal);
    }
}

static void resume(Lobby *lobby, Guest *newcomer, const Berth *placement, double now) {
    Guest *holder = lobby_find_guest(lobby, placement->booking);
    REQUIRE(holder);
    tell_replaced(lobby, holder);
    lobby_hand_over(lobby, newcomer, holder);
    lobby->shared.counters.resumes++;
    entrance_welcome(lobby, holder, true, now);
}

static void enter(Lobby *lobby, Guest *guest, const Hello *hello, const Berth *placement,
                  double now) {
    guest->booking = placement->booking;
    guest->seat.spectates = hello->spectate;
    memcpy(guest->seat.name, hello->name, sizeof guest->seat.name);
    if (lobby_show_to_table(lobby, guest, placement)) {
        entrance_welcome(lobby, guest, false, now);
    } else {
        guest_refuse(lobby, guest, REFUSAL_SERVER_FULL,
                     "the server is out of memory; try again later");
    }
}

static void place(Lobby *lobby, Guest *guest, const Applicant *applicant) {
    const LobbyOptions *options = &lobby->shared.options;
    Berth placement;
    Refusal refusal;
    if (!directory_admit(options->directory, applicant, &placement, &refusal)) {
        Redirect onward;
        if (applicant->hello.resume_only &&
            directory_find_forwarding(options->directory, &guest->key, applicant->now, &onward)) {
            send_on(lobby, guest, &onward);
        } else {
            turn_away(lobby, guest, &refusal);
        }
        return;
    }
    if (placement.worker != options->worker) {
        redirect(lobby, guest, applicant, &placement);
    } else if (placement.is_resumed) {
        resume(lobby, guest, &placement, applicant->now);
    } else {
        enter(lobby, guest, &applicant->hello, &placement, applicant->now);
    }
    // This comes last, so that a match goes on while its only player turns spectator.
    Guest *former = placement.given_up ? lobby_find_guest(lobby, placement.given_up) : NULL;
    if (former) {
        tell_replaced(lobby, former);
        lobby_drop_guest(lobby, former, DISCONNECT_REFUSED);
    }
}

void entrance_receive_hello(Lobby *lobby, Guest *guest, Reader *reader, double now) {
    const LobbyOptions *options = &lobby->shared.options;
    Applicant applicant = {
        .worker = options->worker, .key = guest->key, .host = guest->host, .now = now};
    message_read_hello(reader, &applicant.hello);
    if (*reader->failed) {
        return;
    }
    Refusal refusal;
    if (!vetting_check_version(&applicant.hello, &refusal)) {
        turn_away(lobby, guest, &refusal);
    } else if (check_bans(lobby, guest) && let_in(lobby, guest, &applicant)) {
        place(lobby, guest, &applicant);
    }
}

void entrance_receive_list(Lobby *lobby, Guest *guest, Reader *reader, double now) {
    const LobbyOptions *options = &lobby->shared.options;
    Credentials credentials;
    listing_read_request(reader, &credentials);
    if (*reader->failed) {
        return;
    }
    Pass pass;
    if (++guest->lists > LOBBY_LISTS_PER_SECOND_MAX) {
        guest_refuse(lobby, guest, REFUSAL_TOO_MANY_TRIES,
                     "the server lists its matches at most %d times a second",
                     LOBBY_LISTS_PER_SECOND_MAX);
    } else if (options->fleet) {
        guest_refuse(lobby, guest, REFUSAL_PASS, "%s", USE_THE_GATEWAY);
    } else if (check_bans(lobby, guest) && check_credentials(lobby, guest, &credentials, &pass)) {
        Listing listing;
        directory_list(options->directory, now, &listing);
        snprintf(listing.server_name, sizeof listing.server_name, "%s",
                 options->name ? options->name : "");
        listing_send(options->transport, guest->peer, &listing);
    }
}
