// The inspector's messages, which travel on CHANNEL_CONTROL. A seated client sends requests, and
// the server says nothing unasked: to keep a panel fresh, send INSPECT_LOOK a few times a second.
// Every request is answered with a status. A server obeys only if it was started with --inspect,
// and only clients on its own machine.
#pragma once

#include "protocol/message.h"

enum {
    MESSAGE_INSPECT = 36,        // [verb, node, path, value, x, y, slot]
    MESSAGE_INSPECT_STATUS = 37, // [allowed, paused, speed, tick, nodes, slots]
    MESSAGE_INSPECT_FIELDS =
        38, // [node, exists, is_cut, total, first, [[path, text, kind, number]]]
    MESSAGE_INSPECT_TIMES = 39,  // [[[name, calls, mean_ms, worst_ms]]]
    MESSAGE_INSPECT_RESULT = 40, // [verb, succeeded, text]
};

enum {
    INSPECT_PATH_BYTES = 96, // These three count the terminating zero.
    INSPECT_TEXT_BYTES = 64,
    INSPECT_NAME_BYTES = 40,
    INSPECT_FIELDS_MAX = 200,
    INSPECT_TIMES_MAX = 16,
    INSPECT_SLOTS = 9,    // Numbered from 1.
    INSPECT_STATE = 0,    // In place of a node's id: the rules' table `state`.
    INSPECT_SLOWEST = 64, // Speeds go from one over this to 1.
};

// These numbers travel on the wire.
typedef enum {
    INSPECT_LOOK, // At `node`. Is answered with its fields, and the handlers' times.
    INSPECT_PAUSE,
    INSPECT_RESUME,
    INSPECT_STEP,  // Pauses, and runs one tick.
    INSPECT_SPEED, // To `value`.
    INSPECT_RESTART,
    INSPECT_SET,  // The field of `node` at `path`, to `value`. For a flag, zero is false.
    INSPECT_DRAG, // `node` to `x`, `y` in its parent's space. Its body is stopped.
    INSPECT_SAVE, // To `slot`.
    INSPECT_LOAD, // From `slot`.
    INSPECT_VERB_COUNT,
} InspectVerb;

// What a verb does not use is zero.
typedef struct {
    InspectVerb verb;
    uint32_t node;
    char path[INSPECT_PATH_BYTES];
    double value;
    double x;
    double y;
    uint32_t slot;
} InspectRequest;

typedef struct {
    bool allowed; // If not, the rest is zero, and a result says why.
    bool paused;
    float speed;
    uint32_t tick;
    uint32_t nodes;
    uint32_t slots; // Bit n is set if slot n holds a save.
} InspectStatus;

typedef enum {
    INSPECT_FIELD_TEXT, // Only to be read. The others can be set.
    INSPECT_FIELD_NUMBER,
    INSPECT_FIELD_INTEGER, // A Lua integer, which stays one if it is set to a whole number.
    INSPECT_FIELD_FLAG,
} InspectFieldKind;

typedef struct {
    char path[INSPECT_PATH_BYTES]; // "x", "body.vx", "data.items[2].cost", "state.round"
    char text[INSPECT_TEXT_BYTES]; // The value, of any kind, ready to show.
    InspectFieldKind kind;
    double number;
} InspectField;

// A node's own come first, then "body." and then "data.".
typedef struct {
    uint32_t node;
    bool exists;
    bool is_cut; // There were more than fit.
    uint32_t count;
    InspectField items[INSPECT_FIELDS_MAX];
} InspectFields;

// Over the last second's worth of ticks, without the time of other handlers that ran inside it.
typedef struct {
    char name[INSPECT_NAME_BYTES]; // "update"
    float calls;                   // In a tick, on average.
    float mean_ms;                 // Likewise.
    float worst_ms;                // Of one call.
} InspectTime;

typedef struct {
    uint32_t count;
    InspectTime items[INSPECT_TIMES_MAX]; // The dearest first.
} InspectTimes;

// Follows a restart, a save, a load, and any request that fails.
typedef struct {
    InspectVerb verb;
    bool succeeded;
    char text[MESSAGE_TEXT_BYTES];
} InspectResult;

// All that a client has been told. All zero is ready. It is large, so keep it off the stack.
typedef struct {
    InspectStatus status;
    InspectFields fields; // Always a whole list.
    InspectTimes times;
    InspectResult result;
    uint32_t status_count; // How many of each have come.
    uint32_t fields_count;
    uint32_t result_count;
    InspectFields arriving; // Private.
} InspectView;

// Gives its size. A client sends it through its connection, which knows when it may.
size_t inspect_encode_request(const InspectRequest *request, uint8_t buffer[MESSAGE_BYTES_MAX]);
void inspect_send_status(Transport *transport, PeerId peer, const InspectStatus *status);
void inspect_send_fields(Transport *transport, PeerId peer, const InspectFields *fields);
void inspect_send_times(Transport *transport, PeerId peer, const InspectTimes *times);
void inspect_send_result(Transport *transport, PeerId peer, const InspectResult *result);

// Both take what message_open gave, and report through its flag.
void inspect_read_request(Reader *reader, InspectRequest *out);
// False, reading nothing, if `kind` is not one of the server's four.
bool inspect_read_answer(Reader *reader, uint32_t kind, InspectView *view);
