#include "server/cluster/kube_json.h"

#include <jansson.h>
#include <stdarg.h>
#include <string.h>

#include "server/cluster/census_json.h"

// This also takes a server that has no such label.
static json_t *exclude(const char *label, json_t *values) {
    return json_pack("{ss ss so}", "key", label, "operator", "NotIn", "values", values);
}

static json_t *list_exclusions(const KubeAvoided *avoided) {
    json_t *exclusions = json_pack(
        "[oo]", exclude(MEMBERSHIP_RETIRING_LABEL, json_pack("[s]", "true")),
        exclude(MEMBERSHIP_SDK_PREFIX MEMBERSHIP_RETIRING_LABEL, json_pack("[s]", "true")));
    if (avoided->count > 0) { // Kubernetes refuses a NotIn with no values.
        json_t *names = json_array();
        for (size_t i = 0; i < avoided->count; i++) {
            json_array_append_new(names, json_string(avoided->names[i]));
        }
        json_array_append_new(exclusions,
                              exclude(MEMBERSHIP_SDK_PREFIX MEMBERSHIP_NAME_LABEL, names));
    }
    return exclusions;
}

static json_t *select_room(const char *state, const char *fleet, const KubeAvoided *avoided) {
    return json_pack("{ss s{ss} so s{s{si}}}", "gameServerState", state, "matchLabels",
                     "agones.dev/fleet", fleet, "matchExpressions", list_exclusions(avoided),
                     "lists", MEMBERSHIP_LIST, "minAvailable", 1);
}

// A list's priority goes by the room that is left in it, so ascending is fullest first.
static json_t *specify_place(const char *fleet, const char *value, const KubeAvoided *avoided) {
    return json_pack("{s[oo] s[{ss ss ss}] s{s{s[s]}}}", "selectors",
                     select_room("Allocated", fleet, avoided), select_room("Ready", fleet, avoided),
                     "priorities", "type", "List", "key", MEMBERSHIP_LIST, "order", "Ascending",
                     "lists", MEMBERSHIP_LIST, "addValues", value);
}

static json_t *specify_find(const char *fleet, const char *value) {
    return json_pack("{s[{ss s{ss} s{s{ss}}}]}", "selectors", "gameServerState", "Allocated",
                     "matchLabels", "agones.dev/fleet", fleet, "lists", MEMBERSHIP_LIST,
                     "containsValue", value);
}

char *kube_json_allocation(KubeQuestion question, const char *fleet, const char *value,
                           const KubeAvoided *avoided) {
    json_t *root = json_pack("{ss ss so}", "apiVersion", "allocation.agones.dev/v1", "kind",
                             "GameServerAllocation", "spec",
                             question == KUBE_PLACE ? specify_place(fleet, value, avoided)
                                                    : specify_find(fleet, value));
    char *text = root ? json_dumps(root, JSON_COMPACT) : NULL;
    json_decref(root);
    return text;
}

void kube_json_fail(KubeAnswer *answer, KubeOutcome outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(answer->failure, sizeof answer->failure, format, arguments);
    va_end(arguments);
    for (char *next = answer->failure; *next; next++) {
        if ((unsigned char)*next < ' ' || *next == 0x7F) {
            *next = ' ';
        }
    }
    answer->outcome = outcome;
}

static const char *remedy_for(int status) {
    switch (status) {
    case 401:
        return "; check --api-token-file";
    case 403:
        return "; the gateway needs to create gameserverallocations and list gameservers";
    case 404:
        return "; check that Agones is installed, and --api-url";
    default:
        return "";
    }
}

static void read_refusal(const WebReply *reply, KubeAnswer *answer) {
    json_t *root = json_loadb(reply->body, reply->size, 0, NULL);
    const char *message = json_string_value(json_object_get(root, "message"));
    kube_json_fail(answer, reply->status == 409 || reply->status == 429 ? KUBE_BUSY : KUBE_FAILED,
                   "the API server answered %d (%.360s)%s", reply->status,
                   message ? message : reply->body, remedy_for(reply->status));
    json_decref(root);
}

static void read_allocation(const WebReply *reply, KubeAnswer *answer) {
    json_t *root = json_loadb(reply->body, reply->size, 0, NULL);
    const json_t *status = json_object_get(root, "status");
    const char *state = census_json_text(status, "state");
    const char *name = census_json_text(status, "gameServerName");
    if (strcmp(state, "UnAllocated") == 0) {
        answer->outcome = KUBE_NONE;
    } else if (strcmp(state, "Contention") == 0) {
        kube_json_fail(answer, KUBE_BUSY, "other allocations got there first");
    } else if (strcmp(state, "Allocated") != 0) {
        kube_json_fail(answer, KUBE_FAILED, "the reply is not an allocation; check --api-url");
    } else if (census_json_read_server(name, status, &answer->server)) {
        answer->outcome = KUBE_DONE;
    } else {
        kube_json_fail(answer, KUBE_FAILED,
                       "GameServer \"%.100s\" needs an IPv4 address, a port, and a name of at most "
                       "%d bytes",
                       name, MEMBERSHIP_SERVER_NAME_BYTES - 1);
    }
    json_decref(root);
}

void kube_json_read_reply(const WebReply *reply, KubeAnswer *answer) {
    if (reply->status == 0) {
        kube_json_fail(answer, KUBE_FAILED, "no answer from the API server: %s", reply->failure);
    } else if (reply->status / 100 != 2) {
        read_refusal(reply, answer);
    } else if (answer->question != KUBE_LIST) {
        read_allocation(reply, answer);
    } else if (census_json_read(reply->body, reply->size, &answer->census)) {
        answer->outcome = KUBE_DONE;
    } else {
        kube_json_fail(answer, KUBE_FAILED,
                       "the reply is not a list of GameServers; check --api-url");
    }
}
