#include "server/directory/luggage.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "shared/base/reader.h"

enum { LUGGAGE_FIELDS = 14, SEAT_FIELDS = 5 };

static void encode_seat(const LuggageSeat *seat, Writer *writer) {
    writer_array(writer, SEAT_FIELDS);
    writer_binary(writer, seat->key.bytes, sizeof seat->key.bytes);
    writer_uint(writer, seat->member);
    writer_bool(writer, seat->spectates);
    writer_bool(writer, seat->is_connected);
    writer_string(writer, seat->name);
}

void luggage_encode(const Luggage *luggage, Writer *writer) {
    writer_array(writer, LUGGAGE_FIELDS);
    writer_uint(writer, LUGGAGE_VERSION);
    writer_uint(writer, luggage->match_id);
    writer_string(writer, luggage->game);
    writer_uint(writer, luggage->rules);
    writer_uint(writer, luggage->tick);
    writer_string(writer, luggage->code.text);
    writer_bool(writer, luggage->is_kept);
    writer_bool(writer, luggage->is_paused);
    writer_uint(writer, luggage->bots_wanted);
    writer_uint(writer, luggage->arrivals);
    writer_uint(writer, luggage->spectator_arrivals);
    writer_array(writer, luggage->bot_count);
    for (uint32_t i = 0; i < luggage->bot_count; i++) {
        writer_uint(writer, luggage->bots[i]);
    }
    writer_array(writer, luggage->seat_count);
    for (uint32_t i = 0; i < luggage->seat_count; i++) {
        encode_seat(&luggage->seats[i], writer);
    }
    writer_binary(writer, luggage->state, luggage->state_size);
}

static void decode_seat(Reader fields, LuggageSeat *out) {
    const msgpack_object_bin key = reader_binary(&fields);
    if (key.size == sizeof out->key.bytes) {
        memcpy(out->key.bytes, key.ptr, key.size);
    } else {
        *fields.failed = true;
    }
    out->member = reader_uint32(&fields);
    out->spectates = reader_bool(&fields);
    out->is_connected = reader_bool(&fields);
    reader_string(&fields, out->name, sizeof out->name);
}

static void decode_fields(Reader *fields, Luggage *out) {
    out->match_id = (uint32_t)reader_int(fields, 1, UINT32_MAX);
    reader_string(fields, out->game, sizeof out->game);
    out->rules = reader_uint64(fields);
    out->tick = reader_uint32(fields);
    reader_string(fields, out->code.text, sizeof out->code.text);
    out->is_kept = reader_bool(fields);
    out->is_paused = reader_bool(fields);
    out->bots_wanted = reader_uint32(fields);
    out->arrivals = reader_uint32(fields);
    out->spectator_arrivals = (uint32_t)reader_int(fields, 0, INT32_MAX); // Ids must not wrap.
    Reader bots = reader_array(fields);
    while (bots.left > 0 && out->bot_count < COUNT_OF(out->bots)) {
        out->bots[out->bot_count++] = (uint32_t)reader_int(&bots, 1, MEMBER_FIRST_SPECTATOR - 1);
    }
    Reader seats = reader_array(fields);
    while (seats.left > 0 && out->seat_count < COUNT_OF(out->seats)) {
        decode_seat(reader_array(&seats), &out->seats[out->seat_count++]);
    }
    const msgpack_object_bin state = reader_binary(fields);
    out->state = (const uint8_t *)state.ptr;
    out->state_size = state.size;
    *fields->failed |= bots.left > 0 || seats.left > 0;
}

static bool is_sound(const Luggage *luggage) {
    uint32_t spectators = 0;
    for (uint32_t i = 0; i < luggage->seat_count; i++) {
        const LuggageSeat *seat = &luggage->seats[i];
        spectators += seat->spectates;
        if (!seat->member) {
            continue;
        }
        if (!luggage->state_size || seat->spectates != (seat->member >= MEMBER_FIRST_SPECTATOR)) {
            return false;
        }
        // The next spectator would be given the same id.
        if (seat->spectates &&
            seat->member - MEMBER_FIRST_SPECTATOR >= luggage->spectator_arrivals) {
            return false;
        }
        for (uint32_t other = 0; other < i; other++) {
            if (luggage->seats[other].member == seat->member) {
                return false;
            }
        }
    }
    return spectators <= ROSTER_SPECTATORS_MAX && (luggage->is_kept || luggage->seat_count > 0) &&
           (luggage->state_size > 0 || luggage->bot_count == 0);
}

Status luggage_decode(const void *bytes, size_t size, Luggage *out, Error *error) {
    *out = (Luggage){0};
    Unpacker unpacker = {0};
    bool failed = false;
    errno = 0;
    Reader fields = reader_open_array(&unpacker, bytes, size, &failed);
    const bool is_starved = failed && errno == ENOMEM; // Which must not pass for damage.
    const uint32_t version = (uint32_t)reader_int(&fields, 1, UINT32_MAX);
    if (version == LUGGAGE_VERSION) {
        decode_fields(&fields, out);
    }
    reader_free_unpacker(&unpacker);
    if (is_starved) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to unpack the match");
    }
    if (version > LUGGAGE_VERSION) {
        return error_set(error, STATUS_INVALID,
                         "the match was packed in format version %" PRIu32
                         ", and this release reads up to %d; use a later release",
                         version, LUGGAGE_VERSION);
    }
    return failed || !is_sound(out)
               ? error_set(error, STATUS_INVALID, "the packed match is damaged")
               : STATUS_OK;
}
