#include "client/mirror/tree.h"

#include "shared/base/hash.h"

#define NONE UINT32_MAX

// Twice what rules may build. Much that draws walks up or down from each node, so a chain of all
// the nodes that a server can send would take minutes for one frame.
enum { DEPTH_MAX = 128 };

// One for each life, and a last one above the roots.
struct TreeLink {
    uint32_t parent;
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t place; // In the picture.
};

static uint32_t order_of(const Life *life) {
    const uint32_t order = life->sample.appearance.words[WORD_ORDER];
    return order ? order : life->id;
}

static int compare_lives(const void *a, const void *b) {
    const uint32_t first = order_of(*(Life *const *)a);
    const uint32_t second = order_of(*(Life *const *)b);
    return (first > second) - (first < second);
}

// From one frame to the next only the newest few are out of place, so insertion is quickest. A
// scene that arrives all at once is in no order, and gets a real sort.
static void sort_lives(Life **lives, uint32_t count) {
    uint64_t moves_left = 4 * (uint64_t)count + 64;
    for (uint32_t i = 1; i < count; i++) {
        Life *life = lives[i];
        uint32_t place = i;
        for (; place > 0 && order_of(lives[place - 1]) > order_of(life); place--) {
            lives[place] = lives[place - 1];
        }
        lives[place] = life;
        if (i - place > moves_left) {
            qsort((void *)lives, count, sizeof *lives, compare_lives);
            return;
        }
        moves_left -= i - place;
    }
}

// The server chooses ids, and could choose ones that collide. It does not know our addresses, and
// an odd factor keeps ids distinct and above zero.
static uint32_t key_of(const Tree *tree, uint32_t id) {
    return id * ((uint32_t)hash_add(0, (uintptr_t)tree) | 1);
}

static bool link_lives(Tree *tree, Life **lives, uint32_t count) {
    struct TreeLink *links = tree->links.items;
    id_map_clear(&tree->index_of_id);
    for (uint32_t i = 0; i <= count; i++) {
        links[i] = (struct TreeLink){NONE, NONE, NONE, PICTURE_NO_PARENT};
        if (i < count && lives[i]->is_shown &&
            !id_map_put(&tree->index_of_id, key_of(tree, lives[i]->id), i)) {
            return false;
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        const uint32_t parent_id = lives[i]->sample.appearance.words[WORD_PARENT];
        uint32_t parent = count;
        if (lives[i]->is_shown &&
            (parent_id == 0 || id_map_get(&tree->index_of_id, key_of(tree, parent_id), &parent))) {
            links[i].parent = parent;
            links[i].next_sibling = links[parent].first_child;
            links[parent].first_child = i;
        }
    }
    return true;
}

bool tree_arrange(Tree *tree, Life **lives, uint32_t count) {
    tree->nodes.count = 0;
    sort_lives(lives, count);
    if (!array_reserve(&tree->links, count + 1) || !array_reserve(&tree->nodes, count) ||
        !link_lives(tree, lives, count)) {
        return false;
    }
    struct TreeLink *links = tree->links.items;
    for (uint32_t at = links[count].first_child, depth = 1; at != NONE;) {
        links[at].place = tree->nodes.count;
        lives[at]->sample.parent = links[links[at].parent].place;
        tree->nodes.items[tree->nodes.count++] = &lives[at]->sample;
        if (links[at].first_child != NONE && depth < DEPTH_MAX) {
            depth++;
            at = links[at].first_child;
            continue;
        }
        while (at != count && links[at].next_sibling == NONE) {
            depth--;
            at = links[at].parent;
        }
        at = links[at].next_sibling;
    }
    return true;
}

void tree_free(Tree *tree) {
    array_free(&tree->nodes);
    array_free(&tree->links);
    id_map_free(&tree->index_of_id);
}
