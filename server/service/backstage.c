#include "server/service/backstage.h"

#include "server/service/service_parts.h"

const KeyPair *backstage_keys(const Service *service) {
    return &service->keys;
}

Directory *backstage_directory(const Service *service) {
    return service->directory;
}

uint32_t backstage_worker_count(const Service *service) {
    return service->options.workers;
}

Errands *backstage_errands(const Service *service, uint32_t worker) {
    return worker_errands(service->workers[worker]);
}

Transport *backstage_transport(const Service *service, uint32_t worker) {
    return link_transport(service->links[worker]);
}
