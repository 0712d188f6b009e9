#include "server/ops/api_moves.h"

#include "server/ops/reply.h"

static Status read_target(const ApiCall *call, MoveTarget *out, Error *error) {
    const char *server = json_string_value(json_object_get(call->body, "target"));
    const json_t *worker = json_object_get(call->body, "worker");
    *out = (MoveTarget){.is_worker = true, .worker = (uint32_t)json_integer_value(worker)};
    if ((server != NULL) == json_is_integer(worker)) {
        return error_set(error, STATUS_INVALID,
                         "say where to, with either {\"target\": \"HOST:PORT\"} or "
                         "{\"worker\": N}");
    }
    if (!call->parts.handover) {
        return error_set(error, STATUS_INVALID, "this server does not move matches");
    }
    if (server && handover_parse_target(server, out, error) != STATUS_OK) {
        return error_prefix(error, STATUS_INVALID, "\"target\": ");
    }
    return STATUS_OK;
}

HttpReply api_moves_one(const ApiCall *call) {
    MoveTarget target;
    MoveResult result;
    Error error;
    Status status = read_target(call, &target, &error);
    if (status == STATUS_OK) {
        status = handover_move(call->parts.handover, call->ids[0], target, &result, &error);
    }
    return status == STATUS_OK
               ? reply_json(200, json_pack("{s:I,s:f}", "id", (json_int_t)result.match_id,
                                           "frozen_seconds", result.frozen_seconds))
               : reply_failure(status, &error);
}

Status api_moves_begin(const ApiCall *call, uint32_t *count, Error *error) {
    MoveTarget target;
    const Status status = read_target(call, &target, error);
    return status == STATUS_OK ? handover_move_all(call->parts.handover, target, count, error)
                               : status;
}

HttpReply api_moves_all(const ApiCall *call) {
    uint32_t count = 0;
    Error error;
    const Status status = api_moves_begin(call, &count, &error);
    return status == STATUS_OK ? reply_json(202, json_pack("{s:I}", "moving", (json_int_t)count))
                               : reply_failure(status, &error);
}
