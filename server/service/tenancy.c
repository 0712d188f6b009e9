#include "server/service/tenancy.h"

#include "server/service/service_parts.h"

bool tenancy_list(Service *service, Tenants *out) {
    return tenants_list(service->directory, &service->keys, worker_now(), out);
}

void tenancy_name_server(Service *service, const char *name) {
    directory_name_server(service->directory, name);
}

void tenancy_close(Service *service) {
    directory_retire(service->directory);
}
