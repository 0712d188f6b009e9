// A gateway at work: its socket, its client of Kubernetes, its probes and metrics, and its signals.
#pragma once

#include "server/gateway/gateway.h"
#include "server/ops/access.h"

typedef struct {
    GatewayOptions gateway; // Without its transport, functions and context.
    KubeOptions kube;       // Likewise.
    Address address;
    uint32_t max_per_address; // Connections. Zero for no limit.
    bool limits_loopback;     // Whether that holds for 127.x.x.x too.
    bool has_http;
    Address http_address;
    Token token;            // For /metrics, unless it is served on loopback.
    uint32_t drain_seconds; // After SIGTERM it is not ready, but goes on answering for this long.
} GatehouseOptions;

// Prints "listening on ADDR:PORT" and "http on ADDR:PORT", and returns once a signal has ended it.
MUST_USE Status gatehouse_run(const GatehouseOptions *options, Error *error);
