// What each client should have, taken from the scene as a snapshot leaves, against what it has.
#include <math.h>

#include "server/sim/cameras.h"
#include "server/sim/geometry.h"
#include "server/sim/observe.h"
#include "server/sim/player.h"
#include "shared/base/hash.h"
#include "tests/support/testing.h"
#include "tests/system/simulation/world.h"

enum { EVENT_SECONDS = 2 }; // From being sent to being shown, on a sound connection.

// The game gives each secret node the id of its one reader as its z. So a mistake in the engine's
// own account of who sees what does not hide itself.
static bool is_marked_secret(const Scene *scene, uint32_t slot, uint32_t player) {
    for (; slot != OBSERVE_NO_SLOT; slot = observe_links(scene, slot).parent) {
        const float reader = observe_appearance(scene, slot)->numbers[NUMBER_Z];
        if (reader > 0 && (uint32_t)reader != player) {
            return true;
        }
    }
    return false;
}

static bool is_in_view(const Scene *scene, uint32_t slot, const Frame *view) {
    uint32_t root = slot;
    while (observe_links(scene, root).parent != OBSERVE_NO_SLOT) {
        root = observe_links(scene, root).parent;
    }
    if (root == slot || observe_appearance(scene, root)->words[WORD_ID] != SCENE_ROOT) {
        return true;
    }
    const Frame box =
        geometry_bounds_in(scene, observe_appearance(scene, slot)->words[WORD_ID], SCENE_ROOT);
    return view && box.x <= view->x + view->width && view->x <= box.x + box.width &&
           box.y <= view->y + view->height && view->y <= box.y + box.height;
}

static uint64_t hash_declared(const Appearance *appearance) {
    uint64_t hash = 0;
    for (uint32_t field = 0; field < DECLARED_COUNT; field++) {
        const Blob *blob = appearance->declared[field];
        if (blob && field != DECLARED_FLIPBOOK) { // Only mirrors have those.
            hash = hash_add_bytes(hash_add(hash, field), blob->bytes, blob->size);
        }
    }
    return hash;
}

static int compare_ids(const void *a, const void *b) {
    const uint32_t first = ((const TrueNode *)a)->words[WORD_ID];
    const uint32_t second = ((const TrueNode *)b)->words[WORD_ID];
    return (first > second) - (first < second);
}

static void note_secret(World *world, Wire *wire, uint32_t id, uint32_t tick) {
    uint32_t since = 0;
    assert_that(id_map_get(&wire->secrets, id, &since) || id_map_put(&wire->secrets, id, tick));
    world->report.tallies[TALLY_SECRETS]++;
}

Truth *truth_newest(Wire *wire) {
    return &wire->truths[(wire->truth_count - 1) % TRUTHS_KEPT];
}

void truth_record(World *world, Wire *wire, const Scene *scene, uint32_t tick) {
    if (truth_newest(wire)->tick == tick) {
        return;
    }
    Truth *truth = &wire->truths[wire->truth_count++ % TRUTHS_KEPT];
    truth->tick = tick;
    truth->is_cut = false;
    truth->nodes.count = 0;
    const uint32_t player = wire->member < MEMBER_FIRST_SPECTATOR ? wire->member : 0;
    const GameInfo *info = game_info(world->game);
    const Vec2 size = {(float)info->width, (float)info->height};
    const bool has_view = player_find(scene, player) != NULL;
    const Frame view = has_view ? cameras_view(scene, player, size, size) : (Frame){0};
    for (uint32_t slot = 0; slot < observe_slot_count(scene); slot++) {
        const Appearance *appearance = observe_appearance(scene, slot);
        if (!appearance) {
            continue;
        }
        const bool is_shown = observe_shows(scene, slot, player) &&
                              (world->options.game || !is_marked_secret(scene, slot, player));
        // A spectator gets the root of a player's hud, for its camera.
        if (!is_shown && (player || appearance->words[WORD_PARENT])) {
            note_secret(world, wire, appearance->words[WORD_ID], tick);
            continue;
        }
        id_map_remove(&wire->secrets, appearance->words[WORD_ID]);
        TrueNode node = {.declared = hash_declared(appearance),
                         .is_needed = is_shown && is_in_view(scene, slot, has_view ? &view : NULL)};
        memcpy(node.words, appearance->words, sizeof node.words);
        memcpy(node.numbers, appearance->numbers, sizeof node.numbers);
        assert_that(array_push(&truth->nodes, node));
    }
    qsort(truth->nodes.items, truth->nodes.count, sizeof(TrueNode), compare_ids);
}

const TrueNode *truth_find(const Truth *truth, uint32_t id) {
    uint32_t low = 0;
    for (uint32_t high = truth->nodes.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (truth->nodes.items[middle].words[WORD_ID] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool is_found = low < truth->nodes.count && truth->nodes.items[low].words[WORD_ID] == id;
    return is_found ? &truth->nodes.items[low] : NULL;
}

// The last from that tick or before, or NULL.
static const Truth *truth_at(const Wire *wire, double tick) {
    for (uint32_t age = 1; age <= TRUTHS_KEPT && age <= wire->truth_count; age++) {
        const Truth *truth = &wire->truths[(wire->truth_count - age) % TRUTHS_KEPT];
        if (truth->tick <= tick) {
            return truth;
        }
    }
    return NULL;
}

// Events

uint64_t truth_hash_event(const Event *event) {
    return hash_add_bytes(hash_add(event->kind, event->node), event->payload->bytes,
                          event->payload->size);
}

static void take_event(World *world, const Person *person, Wire *wire, const Event *event) {
    const uint64_t hash = truth_hash_event(event);
    for (uint32_t i = wire->events.count; i-- > 0;) {
        SentEvent *sent = &wire->events.items[i];
        if (sent->tick == event->tick && sent->hash == hash && !sent->is_given) {
            sent->is_given = true;
            world->report.tallies[TALLY_EVENTS]++;
            return;
        }
    }
    world_fail(world, "%s was shown an event of tick %u twice", person->name, event->tick);
}

static void take_events(World *world, const Person *person, Wire *wire, const Picture *picture) {
    for (uint32_t i = 0; i < picture->event_count; i++) {
        take_event(world, person, wire, &picture->events[i]);
    }
    for (; wire->judged_events < wire->events.count; wire->judged_events++) {
        const SentEvent *sent = &wire->events.items[wire->judged_events];
        if (world->now < sent->sent_at + EVENT_SECONDS) {
            break;
        }
        if (!sent->is_given && sent->sent_at > person->unsteady_until) {
            world_fail(world, "%s missed an event of tick %u on a sound connection", person->name,
                       sent->tick);
        }
    }
}

// Nodes

// The tolerances are those of docs/snapshots.md. NULL if nothing differs.
static const char *find_difference(const PictureNode *node, const TrueNode *truth) {
    const Appearance *seen = &node->appearance;
    for (int field = 0; field < WORD_COUNT; field++) {
        // A flip-book may turn a hair before or after the scene does.
        const bool may_differ = field == WORD_TEXTURE && seen->declared[DECLARED_FLIPBOOK];
        if (seen->words[field] != truth->words[field] && !may_differ) {
            return "a whole number";
        }
    }
    for (int field = 0; field < NUMBER_COUNT; field++) {
        const bool is_size = field == NUMBER_WIDTH || field == NUMBER_HEIGHT;
        const double error = (double)seen->numbers[field] - (double)truth->numbers[field];
        const double tolerance = field <= NUMBER_Y || is_size ? 0.125 : 1.0 / 255;
        if (field == NUMBER_ROTATION
                ? fabs(remainder(error, 2 * M_PI)) > 2 * M_PI / 1023
                : fabs(error) > tolerance * 1.01 && !(is_size && node->natural_size)) {
            return field <= NUMBER_ROTATION ? "its place" : "a number";
        }
    }
    return hash_declared(seen) == truth->declared ? NULL : "a declaration";
}

// The first that is in view but not in the picture, or zero.
static uint32_t find_missing(const Picture *picture, const Truth *truth) {
    bool *is_drawn = calloc(truth->nodes.count + 1, sizeof *is_drawn);
    assert_that(is_drawn);
    for (uint32_t i = 0; i < picture->count; i++) {
        const TrueNode *node = truth_find(truth, picture->nodes[i]->appearance.words[WORD_ID]);
        is_drawn[node ? node - truth->nodes.items : truth->nodes.count] = true;
    }
    uint32_t missing = 0;
    for (uint32_t i = 0; i < truth->nodes.count && !missing; i++) {
        const TrueNode *node = &truth->nodes.items[i];
        missing = node->is_needed && !is_drawn[i] ? node->words[WORD_ID] : 0;
    }
    free(is_drawn);
    return missing;
}

void truth_compare(World *world, Person *person, uint32_t whole_tick) {
    Wire *wire = wiretap_find(world, person->client.peer);
    const Truth *truth = wire ? truth_at(wire, whole_tick) : NULL;
    if (!truth || truth->tick != whole_tick) {
        return;
    }
    const Picture picture = mirror_sample(connection_mirror(person->client.connection), whole_tick);
    take_events(world, person, wire, &picture);
    for (uint32_t i = 0; i < picture.count; i++) {
        const uint32_t id = picture.nodes[i]->appearance.words[WORD_ID];
        const TrueNode *node = truth_find(truth, id);
        const char *difference = node ? find_difference(picture.nodes[i], node) : "being there";
        if (difference) {
            world_fail(world, "in the mirror of %s at tick %u, node %u is wrong in %s",
                       person->name, whole_tick, id, difference);
        }
    }
    const uint32_t missing = find_missing(&picture, truth);
    if (missing) {
        world_fail(world, "the mirror of %s at tick %u lacks node %u", person->name, whole_tick,
                   missing);
    }
    person->compared_at = world->now;
    world->report.tallies[TALLY_SCENES]++;
}

void truth_watch(World *world, Person *person) {
    Connection *connection = person->client.connection;
    const Picture picture = connection_sample(connection);
    if (connection_stats(connection).mismatches +
            mirror_stats(connection_mirror(connection)).mismatches >
        0) {
        world_fail(world, "the mirror of %s failed a checksum", person->name);
    }
    Wire *wire = wiretap_find(world, person->client.peer);
    if (!wire) {
        return;
    }
    take_events(world, person, wire, &picture);
    const Truth *truth = truth_at(wire, picture.tick);
    if (!truth || world->now < person->unsteady_until ||
        truth->tick > connection_stats(connection).snapshot_tick || truth->is_cut) {
        return;
    }
    const uint32_t missing = find_missing(&picture, truth);
    if (missing) {
        world_fail(world, "%s drew tick %.1f without node %u, on a sound connection", person->name,
                   picture.tick, missing);
    }
    world->report.tallies[TALLY_FRAMES]++;
}
