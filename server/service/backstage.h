// The way to a running service's workers, for the threads that move its matches. What these give
// lasts until service_stop.
#pragma once

#include "server/host/worker.h"
#include "server/service/service.h"

const KeyPair *backstage_keys(const Service *service);
Directory *backstage_directory(const Service *service);
uint32_t backstage_worker_count(const Service *service);
Errands *backstage_errands(const Service *service, uint32_t worker);
Transport *backstage_transport(const Service *service, uint32_t worker); // For that one's thread.
