---@meta
-- Steering: see docs/steering.md.
-- luacheck: ignore 212 241

---@class SteerAim
---@field [1] Node|Vector|number The target, or its x.
---@field [2]? number Its y.
---@field weight? number
---@field within? number It acts only while the target is this near.
---@field stop? number For arrive: how far short of the target.

---@class SteerGroup
---@field [integer] string Categories; the node's own if there are none.
---@field weight? number
---@field within? number

---@class SteerWander
---@field weight? number
---@field turn? number The sharpest bend, in radians a second.

---@alias SteerTarget Node|Vector|SteerAim|false
---@alias SteerNeighbors boolean|number|string|SteerGroup

---@class SteerOptions
---@field speed number
---@field acceleration? number
---@field face? boolean|number True, or the angle at which the art points.
---@field neighbors? integer
---@field seek? SteerTarget
---@field flee? SteerTarget
---@field arrive? SteerTarget
---@field pursue? SteerTarget
---@field evade? SteerTarget
---@field wander? boolean|number|SteerWander
---@field align? SteerNeighbors
---@field cohere? SteerNeighbors
---@field separate? SteerNeighbors

---@class Node
local Node = {}

---@param options? SteerOptions Without them, steering stops.
function Node:steer(options) end
