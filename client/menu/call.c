#include "client/menu/call.h"

#include "protocol/trust/known_servers.h"
#include "shared/base/utf8.h"

static void hang_up(Call *call) {
    lookup_destroy(call->lookup);
    inquiry_destroy(call->inquiry);
    call->lookup = NULL;
    call->inquiry = NULL;
}

void call_end(Call *call) {
    hang_up(call);
    *call = (Call){.transport = call->transport,
                   .identity = call->identity,
                   .pass = call->pass,
                   .folder = call->folder};
}

void call_give_password(Call *call, const char *password) {
    utf8_copy(call->password, sizeof call->password, password);
    call->problem.message[0] = '\0';
    call->state = CALL_ASKING;
    call->next_inquiry = 0;
}

void call_start(Call *call, const char *host, const char *password) {
    call_end(call);
    call_give_password(call, password);
    if (arguments_host_and_port(host, DEFAULT_PORT, &call->host, &call->problem) != STATUS_OK) {
        call->state = CALL_FAILED;
        return;
    }
    call->lookup = lookup_create(&call->host);
    if (!call->lookup) {
        error_format(&call->problem, "no memory to look for %s", call->host.host);
        call->state = CALL_FAILED;
    }
}

static void trust(Call *call, const PublicKey *key) {
    call->has_key = true;
    call->key = *key;
    Error error;
    if (known_servers_accept(call->folder, call->host.host, call->host.port, key, &error) !=
        STATUS_OK) {
        error_format(&call->warning, "this server's key will not be remembered: %s", error.message);
    }
}

void call_trust_new_key(Call *call) {
    REQUIRE(call->state == CALL_KEY_CHANGED);
    trust(call, &call->offered);
    call_give_password(call, "");
}

static bool judge_key(void *context, const PublicKey *key) {
    Call *call = context;
    KnownServer known = {.verdict = SERVER_KEY_SAME, .remembered = call->key};
    Error error;
    if (!call->has_key && known_servers_check(call->folder, call->host.host, call->host.port, key,
                                              &known, &error) != STATUS_OK) {
        call->problem = error;
        call->state = CALL_FAILED;
        return false;
    }
    if (known.verdict == SERVER_KEY_NEW) {
        trust(call, key);
        return true;
    }
    call->has_key = true;
    call->key = known.remembered;
    call->offered = *key;
    if (!public_key_equal(key, &call->key)) {
        call->state = CALL_KEY_CHANGED;
    }
    return call->state != CALL_KEY_CHANGED;
}

static bool is_talking(const Call *call) {
    return call->state == CALL_ASKING || call->state == CALL_ANSWERED;
}

static void ask(Call *call, double now) {
    const InquiryOptions options = {.transport = call->transport,
                                    .server = call->address,
                                    .identity = call->identity,
                                    .password = call->password,
                                    .pass = call->pass,
                                    .check_server = judge_key,
                                    .check_context = call};
    if (inquiry_create(&options, now, &call->inquiry, &call->problem) != STATUS_OK) {
        call->state = CALL_FAILED;
    }
}

static void take_answer(Call *call) {
    const Listing *listing = inquiry_listing(call->inquiry);
    const RefusalReason refusal = inquiry_refusal(call->inquiry);
    if (listing) {
        call->listing = *listing;
        call->state = CALL_ANSWERED;
        return;
    }
    const bool has_tried = call->password[0] != '\0';
    const bool may_retype =
        refusal == REFUSAL_PASSWORD || (has_tried && refusal == REFUSAL_TOO_MANY_TRIES);
    call->state = may_retype ? CALL_NEEDS_PASSWORD : CALL_FAILED;
    const char *wrong = has_tried ? "That is not the password." : "";
    error_format(&call->problem, "%s",
                 refusal == REFUSAL_PASSWORD ? wrong : inquiry_message(call->inquiry));
}

static void follow_inquiry(Call *call, double now) {
    inquiry_advance(call->inquiry, now);
    if (inquiry_state(call->inquiry) == INQUIRY_ASKING) {
        return;
    }
    if (is_talking(call)) { // Otherwise judge_key has said what is wrong.
        take_answer(call);
    }
    hang_up(call);
    call->next_inquiry = now + CALL_REFRESH_SECONDS;
}

void call_update(Call *call, double now) {
    if (call->lookup && lookup_is_done(call->lookup)) {
        if (lookup_result(call->lookup, &call->address, &call->problem) != STATUS_OK) {
            call->state = CALL_FAILED;
        }
        hang_up(call);
    }
    transport_receive(call->transport, now);
    for (TransportEvent event; transport_next(call->transport, &event);) {
        if (call->inquiry) {
            inquiry_handle(call->inquiry, &event, now);
        }
    }
    if (call->inquiry) {
        follow_inquiry(call, now);
    } else if (is_talking(call) && !call->lookup && now >= call->next_inquiry) {
        ask(call, now);
    }
    transport_flush(call->transport, now);
}
