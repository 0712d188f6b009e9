---@meta
-- Hiding nodes from some players: see docs/visibility.md.
-- luacheck: ignore 212 241

---@class Node
---@field visible_to? Player|Player[] The only ones who are sent it, and all below it.
local Node = {}

---Stops sending the node, and all below it, to one player.
---@param player Player
function Node:hide_from(player) end

---Undoes `hide_from`, or adds one player to `visible_to`.
---@param player Player
function Node:show_to(player) end

---@class NodeFields
---@field visible_to? Player|Player[]
