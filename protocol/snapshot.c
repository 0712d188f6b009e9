#include "protocol/snapshot.h"

enum { END_KINDS = 3, VALUES_BEFORE_CHECKSUM = 7, PLACE_QUIET = -1 };

void snapshot_ack_encode(Writer *writer, SnapshotAck ack) {
    writer_int(writer, ack.epoch * 2 + ack.wants_repair);
    writer_int(writer, ack.newest);
    writer_int(writer, ack.missing);
}

SnapshotAck snapshot_ack_decode(Reader *reader) {
    const int64_t epoch_and_repair = reader_int(reader, 0, 2 * SNAPSHOT_EPOCHS - 1);
    SnapshotAck ack = {(uint8_t)(epoch_and_repair / 2), epoch_and_repair % 2, 0, 0};
    ack.newest = reader_uint32(reader);
    ack.missing = reader_uint32(reader);
    return ack;
}

void snapshot_encode(Writer *writer, const SnapshotHeader *header, const Writer *entries,
                     uint32_t entry_values) {
    const SnapshotChecksum *checksum = &header->checksum;
    const bool has_rider = header->rider.size > 0;
    writer_array(writer, VALUES_BEFORE_CHECKSUM + (has_rider ? 2 : checksum->slot_count > 0));
    writer_int(writer, MESSAGE_SNAPSHOT);
    writer_int(writer, header->epoch);
    writer_int(writer, header->number);
    writer_int(writer, header->tick);
    writer_int(writer, header->input_applied % SNAPSHOT_INPUT_MODULUS);
    writer_int(writer,
               header->is_quiet ? PLACE_QUIET : (int64_t)header->part * END_KINDS + header->end);
    writer_array(writer, entry_values);
    writer_raw(writer, entries->bytes, entries->size);
    if (checksum->slot_count > 0) {
        writer_array(writer, 3);
        writer_int(writer, checksum->first_slot);
        writer_int(writer, checksum->slot_count);
        writer_int(writer, checksum->sum);
    } else if (has_rider) {
        writer_nil(writer);
    }
    if (has_rider) {
        writer_binary(writer, header->rider.bytes, header->rider.size);
    }
}

static SnapshotChecksum decode_checksum(Reader *values) {
    SnapshotChecksum checksum = {0};
    if (values->left > 0 && !reader_skip_nil(values)) {
        Reader parts = reader_array(values);
        checksum.first_slot = (uint32_t)reader_int(&parts, 0, SNAPSHOT_SLOTS_MAX);
        checksum.slot_count = (uint32_t)reader_int(&parts, 1, SNAPSHOT_SLOTS_MAX);
        checksum.sum = reader_uint32(&parts);
    }
    return checksum;
}

Reader snapshot_decode(Reader *message, SnapshotHeader *out) {
    Reader values = reader_array(message);
    reader_int(&values, MESSAGE_SNAPSHOT, MESSAGE_SNAPSHOT);
    out->epoch = (uint8_t)reader_int(&values, 0, SNAPSHOT_EPOCHS - 1);
    out->number = (uint32_t)reader_int(&values, 1, UINT32_MAX);
    out->tick = (uint32_t)reader_int(&values, 1, UINT32_MAX - 1);
    out->input_applied = (uint32_t)reader_int(&values, 0, SNAPSHOT_INPUT_MODULUS - 1);
    const int64_t place = reader_int(&values, PLACE_QUIET, SNAPSHOT_PARTS_MAX * END_KINDS - 1);
    out->is_quiet = place == PLACE_QUIET;
    out->part = out->is_quiet ? 0 : (uint32_t)(place / END_KINDS);
    out->end = out->is_quiet ? SNAPSHOT_END_WHOLE : (SnapshotEnd)(place % END_KINDS);
    const Reader entries = reader_array(&values);
    out->checksum = decode_checksum(&values);
    out->rider = (SnapshotRider){0};
    if (values.left > 0 && !reader_skip_nil(&values)) {
        const msgpack_object_bin rider = reader_binary(&values);
        out->rider = (SnapshotRider){(const uint8_t *)rider.ptr, rider.size};
    }
    return entries;
}
