#include "server/retirement/vacancy.h"

#include <stdio.h>

#include "shared/base/reader.h"
#include "shared/base/writer.h"

static void send_written(Transport *transport, PeerId peer, const Writer *writer) {
    REQUIRE(!writer->failed);
    transport_send(transport, peer, CHANNEL_DOWNLOAD, writer->bytes, writer->size);
}

void vacancy_ask(Transport *transport, PeerId peer, const VacancyQuestion *question) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 5);
    writer_uint(&writer, VACANCY_VERSION);
    writer_uint(&writer, question->serial);
    writer_string(&writer, question->value);
    writer_string(&writer, question->server);
    writer_string(&writer, question->avoid);
    send_written(transport, peer, &writer);
}

// The reason is bytes, since it may have been cut in the middle of a character.
void vacancy_answer(Transport *transport, PeerId peer, const VacancyAnswer *answer) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 7);
    writer_uint(&writer, VACANCY_VERSION);
    writer_uint(&writer, answer->serial);
    writer_uint(&writer, answer->verdict);
    writer_uint(&writer, answer->address.host);
    writer_uint(&writer, answer->address.port);
    writer_string(&writer, answer->server);
    writer_binary(&writer, answer->reason, strlen(answer->reason));
    send_written(transport, peer, &writer);
}

// Items past those that are known are ignored, so that a later release can add some while an
// earlier one still runs in the same fleet.
static Reader open_message(Unpacker *unpacker, const TransportEvent *event, bool *failed) {
    *failed = event->channel != CHANNEL_DOWNLOAD;
    Reader reader = reader_open_array(unpacker, event->bytes, event->size, failed);
    reader_int(&reader, VACANCY_VERSION, VACANCY_VERSION);
    return reader;
}

bool vacancy_read_question(const TransportEvent *event, VacancyQuestion *out) {
    Unpacker unpacker = {0};
    bool failed;
    Reader reader = open_message(&unpacker, event, &failed);
    *out = (VacancyQuestion){.serial = reader_uint32(&reader)};
    reader_string(&reader, out->value, sizeof out->value);
    reader_string(&reader, out->server, sizeof out->server);
    reader_string(&reader, out->avoid, sizeof out->avoid);
    reader_free_unpacker(&unpacker);
    return !failed && out->value[0];
}

bool vacancy_read_answer(const TransportEvent *event, VacancyAnswer *out) {
    Unpacker unpacker = {0};
    bool failed;
    Reader reader = open_message(&unpacker, event, &failed);
    *out = (VacancyAnswer){.serial = reader_uint32(&reader)};
    out->verdict = (VacancyVerdict)reader_int(&reader, VACANCY_FOUND, VACANCY_FAILED);
    const bool is_found = out->verdict == VACANCY_FOUND;
    out->address.host = (uint32_t)reader_int(&reader, is_found, UINT32_MAX);
    out->address.port = (uint16_t)reader_int(&reader, is_found, UINT16_MAX);
    reader_string(&reader, out->server, sizeof out->server);
    const msgpack_object_bin reason = reader_binary(&reader);
    snprintf(out->reason, sizeof out->reason, "%.*s", (int)reason.size,
             reason.size ? reason.ptr : "");
    reader_free_unpacker(&unpacker);
    return !failed;
}
