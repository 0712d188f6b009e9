#include "protocol/survey.h"

#include "protocol/message_parts.h"
#include "shared/node/appearance.h"

static void write_place(Writer *writer, SurveyPlace place) {
    writer_array(writer, 3);
    writer_uint(writer, place.slot);
    writer_uint(writer, place.piece);
    writer_uint(writer, place.side);
}

SurveyPlace survey_read_place(Reader *reader) {
    Reader values = reader_array(reader);
    SurveyPlace place = {.slot = reader_uint32(&values)};
    place.piece = reader_uint32(&values);
    place.side = reader_uint32(&values);
    return place;
}

void survey_send_request(Transport *transport, PeerId peer, SurveyPlace from) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(bytes, MESSAGE_SURVEY, 1);
    write_place(&writer, from);
    message_send(transport, peer, &writer);
}

void survey_write_outline(Writer *writer, const SurveyOutline *outline) {
    writer_array(writer, 4);
    writer_uint(writer, outline->node);
    writer_uint(writer, outline->state);
    writer_number(writer, outline->radius);
    writer_array(writer, 2 * (size_t)outline->point_count);
    for (uint32_t i = 0; i < outline->point_count; i++) {
        writer_number(writer, outline->points[i].x);
        writer_number(writer, outline->points[i].y);
    }
}

void survey_send_page(Transport *transport, PeerId peer, SurveyPage page, const Writer *outlines,
                      uint32_t count) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(bytes, MESSAGE_SURVEY, 4);
    writer_uint(&writer, page.outcome);
    write_place(&writer, page.from);
    write_place(&writer, page.next);
    writer_array(&writer, count);
    writer_raw(&writer, outlines->bytes, outlines->size);
    message_send(transport, peer, &writer);
}

Reader survey_read_page(Reader *reader, SurveyPage *out) {
    out->outcome = (SurveyOutcome)reader_int(reader, 0, SURVEY_REFUSED);
    out->from = survey_read_place(reader);
    out->next = survey_read_place(reader);
    return reader_array(reader);
}

void survey_read_outline(Reader *outlines, SurveyOutline *out) {
    Reader values = reader_array(outlines);
    out->node = reader_uint32(&values);
    out->state = (SurveyedState)reader_int(&values, 0, SURVEYED_STATES - 1);
    out->radius = reader_within(&values, 0, NUMBER_LIMIT);
    Reader numbers = reader_array(&values);
    out->point_count = 0;
    do {
        Vec2 *point = &out->points[out->point_count++];
        point->x = reader_within(&numbers, -NUMBER_LIMIT, NUMBER_LIMIT);
        point->y = reader_within(&numbers, -NUMBER_LIMIT, NUMBER_LIMIT);
    } while (numbers.left > 0 && out->point_count < SURVEY_POINTS_MAX);
    *outlines->failed |= numbers.left > 0;
}
