// Puts the nodes that are shown into tree order. It is done again only when the tree changes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/mirror/life.h"
#include "shared/base/id_map.h"

// All zero is an empty one.
typedef struct {
    ARRAY(const PictureNode *) nodes;
    ARRAY(struct TreeLink) links;
    IdMap index_of_id;
} Tree;

// Sorts `lives`. A node that no root leads to, such as one whose parent has yet to arrive, is left
// out. False, with no nodes, when memory runs out.
MUST_USE bool tree_arrange(Tree *tree, Life **lives, uint32_t count);
void tree_free(Tree *tree);
