---@meta
-- Emitters and bursts, for the Lua language server. docs/particles.md explains them.
-- luacheck: ignore 212 241

---@class Emitter
---@field file? string An emitter file's name; the other keys override it.
---@field texture? string
---@field textures? string[]
---@field frame_time? number
---@field size? number[]
---@field birth_rate? number
---@field total? integer
---@field lifetime? number
---@field lifetime_range? number
---@field position_range? number[]
---@field angle? number
---@field angle_range? number
---@field speed? number
---@field speed_range? number
---@field acceleration? number[]
---@field acceleration_range? number[]
---@field damping? number
---@field scale? number
---@field scale_range? number
---@field scale_speed? number
---@field scale_sequence? number[][]|false
---@field rotation? number
---@field rotation_range? number
---@field rotation_speed? number
---@field rotation_speed_range? number
---@field alpha? number
---@field alpha_range? number
---@field alpha_speed? number
---@field alpha_sequence? number[][]|false
---@field color? string
---@field color_range? number[]
---@field color_speed? number[]
---@field color_sequence? (number|string)[][]|false
---@field color_blend? number
---@field color_blend_range? number
---@field color_blend_speed? number
---@field blend? "alpha"|"add"|"multiply"|"replace"
---@field z? number
---@field target? "scene"|"self"|"parent"|Node

---@class Burst: Emitter
---@field x? number In the node's own space.
---@field y? number
---@field player? Player The only one to see it.

---@class Node
local Node = {}

---Shows particles once, and makes no node.
---@param emitter string|Burst A file's name, or keys with a `total`.
function Node:burst(emitter) end
