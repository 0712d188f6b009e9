#include "shared/base/random.h"
#include "shared/physics/crowd.h"
#include "tests/support/testing.h"

// Whole coordinates make for many ties.
static Crowd scatter(uint32_t count, uint32_t side, Random *random) {
    Crowd crowd = {0};
    for (uint32_t i = 0; i < count; i++) {
        CrowdMember member = {.owner = 1 + i * 7919 % count, .category = 1U << i % 2};
        member.position.x = (float)random_below(random, side);
        member.position.y = (float)random_below(random, side);
        assert_that(array_push(&crowd.members, member));
    }
    assert_that(crowd_index(&crowd));
    return crowd;
}

// The member that comes next after `last`, by distance and then owner.
static Neighbor next_after(const Crowd *crowd, const CrowdSearch *search, Neighbor last) {
    Neighbor best = {0};
    for (uint32_t i = 0; i < crowd->members.count; i++) {
        const CrowdMember *member = &crowd->members.items[i];
        const Vec2 offset = vec2_subtract(member->position, search->center);
        const float square = vec2_dot(offset, offset);
        const bool later = !last.member || square > last.distance_squared ||
                           (square == last.distance_squared && member->owner > last.member->owner);
        const bool sooner = !best.member || square < best.distance_squared ||
                            (square == best.distance_squared && member->owner < best.member->owner);
        if (later && sooner && member->category & search->category &&
            member->owner != search->ignore && square <= search->radius * search->radius) {
            best = (Neighbor){member, square};
        }
    }
    return best;
}

static void the_nearest_agree_with_brute_force(void **state) {
    (void)state;
    Random random = {1};
    for (uint32_t count = 1; count < 700; count += 1 + count / 2) {
        Crowd crowd = scatter(count, 30, &random);
        for (uint32_t i = 0; i < count; i += 3) {
            const CrowdMember *self = &crowd.members.items[i];
            const CrowdSearch search = {self->position, (float)(i % 13), 1 + i / 3 % 3, self->owner,
                                        1 + i % CROWD_NEIGHBORS_MAX};
            Neighbors found;
            crowd_find(&crowd, &search, &found);
            Neighbor expected = {0};
            for (uint32_t rank = 0; rank < found.count; rank++) {
                expected = next_after(&crowd, &search, expected);
                assert_ptr_equal(found.items[rank].member, expected.member);
            }
            assert_true(found.count == search.most ||
                        !next_after(&crowd, &search, expected).member);
        }
        crowd_free(&crowd);
    }
}

static double work_for_each(uint32_t count, uint32_t side) {
    Random random = {2};
    Crowd crowd = scatter(count, side, &random);
    double work = 0;
    for (uint32_t i = 0; i < count; i++) {
        const CrowdMember *self = &crowd.members.items[i];
        Neighbors found;
        crowd_find(&crowd, &(CrowdSearch){self->position, 100, 3, self->owner, 8}, &found);
        work += found.work;
    }
    crowd_free(&crowd);
    return work / count;
}

static void a_search_visits_few_branches_however_large_or_dense_the_crowd(void **state) {
    (void)state;
    assert_true(work_for_each(10000, 3000) < 12);
    assert_true(work_for_each(10000, 100) < 12);
    assert_in_range((int)work_for_each(10000, 1), 1, 150); // Of over 1,400.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_agree_with_brute_force),
        cmocka_unit_test(a_search_visits_few_branches_however_large_or_dense_the_crowd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
