---@meta
-- Joints, for the Lua language server. docs/joints.md explains them.
-- luacheck: ignore 212 241

---@alias JointKind "pin"|"fixed"|"spring"|"slide"|"limit"

---@class JointFields
---@field kind JointKind
---@field a Node
---@field b? Node The world, if it is left out.
---@field anchor? Vector Of a pin, fixed or slide joint, in scene space.
---@field anchor_a? Vector
---@field anchor_b? Vector
---@field axis? Vector Of a slide.
---@field collide? boolean
---@field min? number
---@field max? number
---@field motor_speed? number
---@field max_torque? number
---@field max_force? number
---@field length? number
---@field frequency? number
---@field damping? number

---@class Joint
---@field alive boolean
---@field kind JointKind
---@field a Node
---@field b Node? Nil for the world.
---@field anchor Vector?
---@field anchor_a Vector
---@field anchor_b Vector
---@field axis Pair?
---@field collide boolean
---@field min number? The least that `position` may be.
---@field max number?
---@field motor_speed number? Nil for no motor; 0 for a brake.
---@field max_torque number?
---@field max_force number?
---@field length number?
---@field frequency number? In hertz.
---@field damping number? 1 is just enough to stop a spring swinging.
---@field position number A pin's angle, a slide's travel, or the distance between the anchors.
---@field speed number
---@field force number
---@field force_x number
---@field force_y number
---@field torque number
local Joint = {}

function Joint:remove() end

---@class Node
local Node = {}

---Joins two bodies, or one to the world. Only the scene has this.
---@param fields JointFields
---@return Joint
function Node:joint(fields) end
