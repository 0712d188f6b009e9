// Random scenes, changed from inside their own handlers.
#include <stdlib.h>
#include <string.h>

#include "shared/base/reader.h"
#include "tests/server/sim/fixture.h"

enum { SLOTS_MAX = 4096, CALLS_MAX = 3000 };

static Action *random_action(Fixture *f, Random *random, int depth) {
    const double seconds = (double)random_below(random, 5) * 0.037;
    const double amount = random_between(random, -50, 50);
    const Easing easing = (Easing)random_below(random, EASING_COUNT);
    const uint64_t kind = random_below(random, depth < 3 ? 12 : 6);
    Action *first = kind >= 6 ? random_action(f, random, depth + 1) : NULL;
    switch (kind) {
    case 0:
    case 1:
        return tween_with((NumberField)random_below(random, 3), amount, seconds,
                          (ActionOptions){(double)kind * 0.02, easing});
    case 2:
        return move_by(amount, 3, seconds, easing);
    case 3:
        return animate(3, seconds, (AnimateOptions){.resize = amount > 0, .restore = easing > 8});
    case 4:
        return call(f, 1);
    case 5:
        return easing < 3 ? removal() : wait_for(seconds);
    case 6:
        return times((int64_t)random_below(random, 4), first);
    case 7:
        return forever(SEQUENCE(first, wait_for(0.05)));
    case 8:
    case 9:
        return GROUP(first, random_action(f, random, depth + 1));
    default:
        return SEQUENCE(first, random_action(f, random, depth + 1));
    }
}

// Walks by the tree, since slots must have no say in what happens.
static NodeId random_node(const Fixture *f, Random *random) {
    NodeId node = SCENE_ROOT;
    for (uint64_t steps = random_below(random, 24); steps > 0; steps--) {
        const bool down = node == SCENE_ROOT || random_below(random, 5) == 0;
        const NodeId next =
            down ? node_first_child(f->scene, node) : node_next_sibling(f->scene, node);
        node = next ? next : node;
    }
    return node;
}

static void meddle(Fixture *f, Random *random) {
    const NodeId node = random_node(f, random);
    const double amount = random_between(random, 0, 100);
    const uint64_t choice = random_below(random, 14);
    if (choice < 4) {
        const NodeId made = add(f, choice ? SCENE_ROOT : node, amount, 0);
        if (choice < 2) {
            give_circle(f, made, amount > 50, 1);
            OK(body_set_handler(f->scene, made, amount > 30 ? TOUCH_CONTACT : TOUCH_SEPARATION, 0,
                                2, &f->error));
        }
    } else if (choice < 9) {
        run_with(f, node, random_action(f, random, 0),
                 (RunOptions){.key = choice < 6 ? "k" : NULL});
    } else if (choice == 9) {
        node_remove(f->scene, node);
    } else if (choice == 10) {
        if (node_set_parent(f->scene, node, random_node(f, random), &f->error) != STATUS_OK) {
            assert_contains(f->error.message, node == SCENE_ROOT ? "parent" : "ancestor");
        }
    } else if (choice == 11) {
        OK(node_set_time_scale(f->scene, node, amount / 60, &f->error));
    } else if (choice == 12) {
        runner_cancel_node(f->scene, node, NULL);
    } else {
        set(f, node, NUMBER_Y, amount);
    }
}

static Status meddle_in_handler(Fixture *f, const Call *entry) {
    assert_true(node_exists(f->scene, entry->node));
    Random random = {f->run++};
    if (f->call_count < CALLS_MAX) {
        meddle(f, &random);
    }
    return STATUS_OK;
}

// Copies the listed fields alone, so a change that goes unlisted shows as a difference.
static void check_observer(Fixture *f, Appearance *copies) {
    const NodeChanges changes = observe_take_changes(f->scene);
    assert_true(observe_slot_count(f->scene) <= SLOTS_MAX);
    for (uint32_t i = 0; i < changes.count; i++) {
        const NodeChange change = changes.items[i];
        const Appearance *truth = observe_appearance(f->scene, change.slot);
        for (NumberField field = 0; truth && field < NUMBER_COUNT; field++) {
            if (change.fields & FIELD_OF_NUMBER(field)) {
                copies[change.slot].numbers[field] = truth->numbers[field];
                const Forecast guess = observe_forecast(f->scene, change.slot, field);
                assert_true(isfinite(guess.speed + guess.from + guess.to + guess.start_ticks));
                assert_true(guess.kind != FORECAST_TWEEN || guess.length_ticks > 0);
            }
        }
        for (WordField field = 0; field < WORD_COUNT; field++) {
            if (change.fields & FIELD_OF_WORD(field)) {
                copies[change.slot].words[field] = truth ? truth->words[field] : 0;
            }
        }
    }
    for (uint32_t slot = 0; slot < observe_slot_count(f->scene); slot++) {
        const Appearance *truth = observe_appearance(f->scene, slot);
        assert_int_equal(copies[slot].words[WORD_ID], truth ? truth->words[WORD_ID] : 0);
        for (NumberField field = 0; truth && field < NUMBER_COUNT; field++) {
            assert_true(copies[slot].numbers[field] == truth->numbers[field]);
        }
        FlipbookPlayer *book = truth ? flipbook_in(f, slot) : NULL;
        if (book) {
            assert_int_equal(flipbook_texture_at(book, 0), truth->words[WORD_TEXTURE]);
        }
        free(book);
        assert_true(!truth || memcmp(copies[slot].words, truth->words, sizeof truth->words) == 0);
    }
}

// An observed match also begins with its free slots in the opposite order.
static uint64_t play(Fixture *f, uint64_t seed, bool observed) {
    fixture_restart(f, scene_default_options());
    NodeId spares[8];
    for (int i = 0; i < 8; i++) {
        spares[i] = add(f, SCENE_ROOT, 0, 0);
    }
    for (int i = 0; i < 8; i++) {
        node_remove(f->scene, spares[observed ? i : 7 - i]);
    }
    f->react = meddle_in_handler;
    f->run = seed << 32;
    Random random = {seed};
    Appearance *copies = calloc(SLOTS_MAX, sizeof *copies);
    assert_that(copies);
    for (int tick = 0; tick < 150; tick++) {
        meddle(f, &random);
        meddle(f, &random);
        ticks(f, 1);
        if (observed) {
            check_observer(f, copies);
        }
    }
    free(copies);
    return hash_of(f);
}

static void neither_slots_nor_an_observer_change_a_match(void **state) {
    uint64_t last = 0;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        print_message("seed %u\n", (unsigned)seed);
        const uint64_t hash = play(*state, seed, false);
        assert_true(play(*state, seed, true) == hash);
        assert_true(hash != last);
        last = hash;
    }
}

static void the_hash_sees_what_has_not_shown_yet(void **state) {
    Fixture *f = *state;
    uint64_t hashes[6];
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        fixture_restart(f, scene_default_options());
        const NodeId node = add(f, SCENE_ROOT, 0, 0);
        give_circle(f, node, true, 0);
        OK(player_join(f->scene, 1, "Ann", false, &f->error));
        run_with(f, node, SEQUENCE(wait_for(1), tween(NUMBER_X, i == 1, 1)),
                 (RunOptions){.key = i == 2 ? "a" : "b"});
        node_set_paused(f->scene, node, i == 3);
        player_queue_input(f->scene, 1, &(InputFrame){.buttons = i == 4});
        OK(body_set_handler(f->scene, node, TOUCH_CONTACT, 0, i == 5 ? 1 : 2, &f->error));
        hashes[i] = hash_of(f);
        assert_true(i == 0 || hashes[i] != hashes[0]);
    }
}

static void the_state_is_one_msgpack_value(void **state) {
    Fixture *f = *state;
    play(f, 3, false);
    OK(player_join(f->scene, 1, "Zoë", true, &f->error));
    OK(player_join(f->scene, 2, "Bo", true, &f->error));
    NodeId hud;
    JugglerId juggler;
    Action *sound;
    OK(player_hud(f->scene, 1, &hud, &f->error));
    OK(juggler_named(f->scene, "menu", &juggler, &f->error));
    OK(action_sound("ping", 1, &sound, &f->error));
    run(f, hud, sound);
    Writer writer = writer_growing(1 << 24);
    scene_encode(f->scene, &writer);
    assert_true(!writer.failed && reader_is_well_formed(writer.bytes, writer.size));
    free(writer.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(neither_slots_nor_an_observer_change_a_match),
        SCENE_TEST(the_hash_sees_what_has_not_shown_yet),
        SCENE_TEST(the_state_is_one_msgpack_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
