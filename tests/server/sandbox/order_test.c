#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/server/sandbox/rig.h"

#define SHOW                                                                            \
    "local function show(...) local out = {} for k, v in ... do out[#out + 1] = v end " \
    "print(table.concat(out)) end "

static void keys_go_by_type_then_value_or_id(void **state) {
    Rig *rig = *state;
    rig_expect(
        rig,
        SHOW "local keys = { false, true, -1 / 0, math.mininteger, math.mininteger + 1, -1, 0, "
             "0.5, 1, 10, "
             "math.maxinteger - 1, math.maxinteger, 2 ^ 63, '', '10', '9', 'A', 'a', 'a\\0', 'é', "
             "object(0, 2), object(0, 10), object(1, 1) } "
             "local t = {} for i = #keys, 1, -1 do t[keys[i]] = string.char(96 + i) end "
             "show(pairs(t)) show(next, t)",
        "abcdefghijklmnopqrstuvw\nabcdefghijklmnopqrstuvw");
    rig_expect(rig, SHOW "show(pairs { [3] = 'c', [2] = 'b', [1] = 'a' }) print(next {})",
               "abc\nnil");
}

static void entries_may_be_changed_or_cleared_on_the_way(void **state) {
    Rig *rig = *state;
    rig_expect(rig,
               "for _, walk in ipairs { pairs, function(t) return next, t end } do "
               "for _, k in ipairs { { 1, 2, 3, 4 }, { 'a', 'b', 'c', 'd' } } do "
               "local t, seen = {}, '' for i = 1, 4 do t[k[i]] = i end "
               "for key, v in walk(t) do seen = seen .. v t[key], t[k[2]] = nil, nil "
               "if v == 1 then t[k[4]] = 9 end next(t) end print(seen, next(t)) end end",
               "139\tnil\n139\tnil\n139\tnil\n139\tnil");
}

static void a_new_traversal_sees_new_keys(void **state) {
    Rig *rig = *state;
    rig_expect(
        rig,
        SHOW
        "local t = { a = 1, b = 2, d = 4 } next(t, 'a') t.c = 3 show(next, t) print(next(t, 'bb'))",
        "1234\nc\t3");
}

static void large_tables_cost_little_more_than_their_size(void **state) {
    Rig *rig = *state;
    rig->options.tick_budget = 600 * 1000;
    rig_expect(rig,
               "local t = {} for i = 1, 5000 do t[math.random(0)] = i end "
               "for _, walk in ipairs { pairs, function() return next, t end } do "
               "local last, n = -math.huge, 0 for k in walk(t) do assert(k > last) last, n = k, n "
               "+ 1 end print(n) end",
               "5000\n5000");
}

static void keys_with_no_order_are_refused(void **state) {
    Rig *rig = *state;
    rig_expect_failure(rig, "pairs { [{}] = 1 }", STATUS_INVALID,
                       "game.lua:1: this table has a key with no fixed order");
    rig_expect_failure(rig, "next { 1, [print] = 1 }", STATUS_INVALID, "no fixed order");
    rig_expect(
        rig, SHOW "show(pairs(setmetatable({}, { __pairs = function() return ipairs { 7 } end })))",
        "7");
}

static void sorting_is_stable(void **state) {
    Rig *rig = *state;
    rig->options.tick_budget = 10 * 1000 * 1000;
    rig_expect(
        rig,
        "for n = 0, 70 do local t = {} for i = 1, n do t[i] = { math.random(5), i } end "
        "table.sort(t, function(a, b) return a[1] < b[1] end) assert(#t == n) "
        "for i = 2, n do assert(t[i - 1][1] * 100 + t[i - 1][2] < t[i][1] * 100 + t[i][2]) end end "
        "local t = { 3, 1, 2 } table.sort(t, function() return true end) table.sort(t) "
        "print(table.unpack(t))",
        "1\t2\t3");
}

// Lua seeds its hashes from addresses, which a new process changes.
static void other_processes_spawn_in_the_same_order(void **state) {
    Rig *rig = *state;
    (void)rig;
    for (int i = 0; i < 4; i++) {
        const pid_t child = fork();
        if (child == 0) {
            execl("/proc/self/exe", "order_test", "spawn", (char *)NULL);
            _exit(1);
        }
        int status = -1;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
}

static int spawn_in_order(void) {
    void *rig;
    rig_setup(&rig);
    rig_expect(rig, "for name in pairs { ann = 1, bob = 1, cy = 1 } do print(name) end",
               "ann\nbob\ncy");
    return rig_teardown(&rig);
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "spawn") == 0) {
        return spawn_in_order();
    }
    const struct CMUnitTest tests[] = {
        RIG_TEST(keys_go_by_type_then_value_or_id),
        RIG_TEST(entries_may_be_changed_or_cleared_on_the_way),
        RIG_TEST(a_new_traversal_sees_new_keys),
        RIG_TEST(large_tables_cost_little_more_than_their_size),
        RIG_TEST(keys_with_no_order_are_refused),
        RIG_TEST(sorting_is_stable),
        RIG_TEST(other_processes_spawn_in_the_same_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
