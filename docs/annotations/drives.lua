---@meta
-- Drives and one-way platforms, for the Lua language server. docs/drives.md explains them.
-- luacheck: ignore 212 241

---@class TopDownDrive
---@field kind "top_down"
---@field input? string A stick; needless when the game has one.
---@field speed? number
---@field acceleration? number

---@class ThrustDrive
---@field kind "thrust"
---@field input? string
---@field thrust? string A button, in place of pushing the stick up.
---@field speed? number
---@field acceleration? number
---@field drag? number
---@field turn_speed? number
---@field turn_acceleration? number
---@field facing? number

---@class PointerDrive
---@field kind "toward_pointer"
---@field hold? string A button that must be down.
---@field speed? number
---@field acceleration? number
---@field stop_distance? number
---@field turn_speed? number
---@field facing? number

---@class PlatformerDrive
---@field kind "platformer"
---@field input? string
---@field jump? string A button.
---@field speed? number
---@field acceleration? number
---@field air_acceleration? number
---@field max_slope? number In radians.
---@field jump_height? number
---@field jump_cut? number
---@field jump_buffer? number
---@field coyote_time? number
---@field fall_speed? number

---@class Player
---@field grounded boolean Whether their platformer drive is standing on something.
---@field ground Node? What it stands on.

---@class Body
---@field one_way boolean|Vector The only side on which it is solid; true is up.
local Body = {}

---@return boolean dropped False if it rests on no one-way body.
function Body:drop_through() end
