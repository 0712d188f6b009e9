#include "tests/fuzz/script/script.h"

#include <math.h>
#include <stdlib.h>

#include "shared/base/array.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "tests/fuzz/fuzz.h"

// NOLINTNEXTLINE(readability-identifier-naming)
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

enum { NESTED_BINARIES_MAX = 4 };

bool script_next(Script *script, ScriptStep *out) {
    if (script->left < SCRIPT_HEADER_BYTES) {
        return false;
    }
    const uint8_t *header = script->bytes;
    const size_t size = header[2] | (size_t)header[3] << 8;
    const size_t rest = script->left - SCRIPT_HEADER_BYTES;
    *out =
        (ScriptStep){header[0], header[1], header + SCRIPT_HEADER_BYTES, size < rest ? size : rest};
    *script = (Script){out->bytes + out->size, rest - out->size};
    return true;
}

TransportEvent script_message(const ScriptStep *step, PeerId peer) {
    uint8_t *copy = step->size > 0 && step->size <= MESSAGE_BYTES_MAX ? malloc(step->size) : NULL;
    return (TransportEvent){.kind = TRANSPORT_MESSAGE,
                            .peer = peer,
                            .channel = (Channel)(step->action % CHANNEL_COUNT),
                            .bytes = copy ? memcpy(copy, step->bytes, step->size) : NULL,
                            .size = step->size};
}

typedef struct {
    uint64_t random;
    uint32_t seen;   // Values so far...
    uint32_t chosen; // ...and the one to change.
    uint32_t binaries;
} Mutation;

static uint32_t below(Mutation *mutation, size_t bound) {
    mutation->random = mutation->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((mutation->random >> 33) % bound);
}

// The test suite runs without libFuzzer.
static size_t change_bytes(Mutation *mutation, uint8_t *bytes, size_t size, size_t room) {
    if (LLVMFuzzerMutate) {
        return LLVMFuzzerMutate(bytes, size, room);
    }
    if (size > 0) {
        const uint32_t place = below(mutation, size);
        bytes[place] ^= 1U << below(mutation, 8);
    }
    return size;
}

// Limits are mostly powers of two or ten.
static int64_t odd_integer(Mutation *mutation) {
    const int64_t size = below(mutation, 4)
                             ? (int64_t)1 << below(mutation, 34)
                             : (int64_t)pow(10, below(mutation, 10)) * (1 + below(mutation, 2));
    return (below(mutation, 4) ? size : -size) + below(mutation, 3) - 1;
}

static void write_odd_number(Mutation *mutation, Writer *writer) {
    static const float ODD[] = {0,    -0.0F, 1e-45F, 1e-38F, 1e-20F, 1e-9F, 1e-6F,    1e-3F,
                                0.5F, 1e12F, 1e19F,  1e30F,  3e38F,  NAN,   INFINITY, 3.14159265F};
    if (below(mutation, 2)) {
        writer_int(writer, odd_integer(mutation));
    } else {
        writer_float(writer, ODD[below(mutation, COUNT_OF(ODD))] * (below(mutation, 4) ? 1 : -1));
    }
}

static void write_other_bytes(Mutation *mutation, Writer *writer, const msgpack_object *value) {
    char bytes[MESSAGE_BYTES_MAX];
    const bool is_text = value->type == MSGPACK_OBJECT_STR;
    size_t size = is_text ? value->via.str.size : value->via.bin.size;
    size = size < sizeof bytes ? size : sizeof bytes;
    if (size > 0) {
        memcpy(bytes, is_text ? value->via.str.ptr : value->via.bin.ptr, size);
    }
    if (size > 0 && below(mutation, 3) == 0) {
        const size_t period = size;
        size = below(mutation, (size_t)1 << below(mutation, 11));
        for (size_t i = period; i < size; i++) {
            bytes[i] = bytes[i - period];
        }
    } else {
        size = change_bytes(mutation, (uint8_t *)bytes, size, size < 1000 ? size + 16 : size);
    }
    is_text ? writer_text(writer, bytes, size) : writer_binary(writer, bytes, size);
}

// Drops one item, or repeats it.
static void write_other_list(Mutation *mutation, Writer *writer, msgpack_object_array list) {
    const uint32_t chosen = below(mutation, list.size);
    const uint32_t copies = below(mutation, 2) ? 0 : 1 + (1U << below(mutation, 7));
    writer_array(writer, list.size - 1 + copies);
    for (uint32_t i = 0; i < list.size; i++) {
        for (uint32_t left = i == chosen ? copies : 1; left > 0; left--) {
            writer_object(writer, &list.ptr[i]);
        }
    }
}

static void write_other(Mutation *mutation, Writer *writer, const msgpack_object *value) {
    const msgpack_object_type type = value->type;
    const bool is_integer =
        type == MSGPACK_OBJECT_POSITIVE_INTEGER || type == MSGPACK_OBJECT_NEGATIVE_INTEGER;
    if (below(mutation, 24) == 0) {
        static const char *const EMPTY[] = {"\xc0", "\xc2", "\xc3", "\x90", "\xa0", "\x80"};
        writer_raw(writer, EMPTY[below(mutation, COUNT_OF(EMPTY))], 1);
    } else if (type == MSGPACK_OBJECT_BOOLEAN) {
        writer_bool(writer, !value->via.boolean);
    } else if (type == MSGPACK_OBJECT_STR || type == MSGPACK_OBJECT_BIN) {
        write_other_bytes(mutation, writer, value);
    } else if (type == MSGPACK_OBJECT_ARRAY && value->via.array.size > 0) {
        write_other_list(mutation, writer, value->via.array);
    } else if (is_integer && below(mutation, 3) == 0) {
        writer_int(writer, (int64_t)(value->via.u64 + below(mutation, 9) - 4));
    } else if (is_integer && below(mutation, 2)) {
        writer_int(writer, odd_integer(mutation));
    } else {
        write_odd_number(mutation, writer);
    }
}

static bool rewrite_message(Mutation *mutation, Writer *writer, const void *bytes, size_t size);

static bool rewrite_binary(Mutation *mutation, Writer *writer, msgpack_object_bin binary) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Writer inner = writer_into(bytes, sizeof bytes);
    const bool is_done = ++mutation->binaries <= NESTED_BINARIES_MAX &&
                         rewrite_message(mutation, &inner, binary.ptr, binary.size);
    mutation->binaries--;
    if (is_done) {
        writer_binary(writer, bytes, inner.size);
    }
    return is_done;
}

static void rewrite(Mutation *mutation, Writer *writer, const msgpack_object *value) {
    if (mutation->seen++ == mutation->chosen) {
        write_other(mutation, writer, value);
    } else if (value->type == MSGPACK_OBJECT_ARRAY) {
        writer_array(writer, value->via.array.size);
        for (uint32_t i = 0; i < value->via.array.size; i++) {
            rewrite(mutation, writer, &value->via.array.ptr[i]);
        }
    } else if (value->type == MSGPACK_OBJECT_MAP) {
        writer_map(writer, value->via.map.size);
        for (uint32_t i = 0; i < value->via.map.size; i++) {
            rewrite(mutation, writer, &value->via.map.ptr[i].key);
            rewrite(mutation, writer, &value->via.map.ptr[i].val);
        }
    } else if (value->type != MSGPACK_OBJECT_BIN ||
               !rewrite_binary(mutation, writer, value->via.bin)) {
        writer_object(writer, value);
    }
}

static bool rewrite_message(Mutation *mutation, Writer *writer, const void *bytes, size_t size) {
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open(&unpacker, bytes, size, &failed);
    if (!failed) {
        rewrite(mutation, writer, reader_any(&reader));
    }
    reader_free_unpacker(&unpacker);
    return !failed && !writer->failed;
}

static void write_step(Writer *writer, ScriptStep step) {
    const uint8_t header[] = {step.action, step.argument, (uint8_t)step.size,
                              (uint8_t)(step.size >> 8)};
    writer_raw(writer, header, sizeof header);
    writer_raw(writer, step.bytes, step.size);
}

static void write_changed_step(Mutation *mutation, Writer *writer, ScriptStep step) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Writer message = writer_into(bytes, sizeof bytes);
    Mutation counting = {.chosen = UINT32_MAX};
    if (rewrite_message(&counting, &message, step.bytes, step.size)) {
        writer_rewind(&message, 0);
        mutation->chosen = below(mutation, counting.seen);
        if (rewrite_message(mutation, &message, step.bytes, step.size)) {
            step.bytes = bytes;
            step.size = message.size;
        }
    } else {
        step.argument = (uint8_t)below(mutation, 256);
    }
    write_step(writer, step);
}

// A step's chance goes by its length.
static ScriptStep choose_step(Mutation *mutation, Script script) {
    const uint8_t *chosen = script.bytes + below(mutation, script.left);
    ScriptStep step = {0};
    while (script.bytes <= chosen && script_next(&script, &step)) {
    }
    return step;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed) {
    Mutation mutation = {.random = seed * 0x9e3779b97f4a7c15U};
    const uint32_t way = below(&mutation, 16);
    if (size < SCRIPT_HEADER_BYTES || way == 0) {
        return change_bytes(&mutation, data, size, max_size);
    }
    Script script = {data, size};
    const ScriptStep chosen = choose_step(&mutation, script);
    const ScriptStep other = choose_step(&mutation, script);
    Writer writer = writer_growing(max_size);
    for (ScriptStep step; script_next(&script, &step);) {
        if (step.bytes != chosen.bytes) {
            write_step(&writer, step);
        } else if (way <= 3) { // 1 drops it.
            if (way > 1) {
                write_step(&writer, step);
                way == 2 ? write_step(&writer, other)
                         : write_changed_step(&mutation, &writer, other);
            }
        } else {
            step.argument ^= way == 4 ? 1U << below(&mutation, 8) : 0;
            write_changed_step(&mutation, &writer, step);
        }
    }
    if (!writer.failed && writer.size > 0) {
        size = writer.size;
        memcpy(data, writer.bytes, size);
    }
    free(writer.bytes);
    return size;
}
