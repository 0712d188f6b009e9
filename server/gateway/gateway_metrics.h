// A gateway's figures in Prometheus' text format. No label comes from a player or a match.
#pragma once

#include "server/gateway/gateway.h"

// Terminated, or NULL when memory runs out. The caller frees it. `now` is on the gateway's clock.
char *gateway_metrics_format(const GatewayFigures *figures, double now, size_t *size);
