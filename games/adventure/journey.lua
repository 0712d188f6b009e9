-- How far each player has come, which the server remembers from one match to the next.

local levels = require "levels"

local journey = {}

---@param player Player
---@return integer
local function level_of(player) return math.min(player:load().level or 1, levels.COUNT) end

---The furthest level that every person here has reached, so that nobody misses one.
---@return integer
function journey.party_level()
  local lowest
  for _, player in ipairs(match:players()) do
    if not player.is_bot then lowest = math.min(lowest or levels.COUNT, level_of(player)) end
  end
  return lowest or 1
end

---@param player Player
---@param level integer
function journey.reach(player, level)
  if level > level_of(player) then player:save { level = level } end
end

---After a victory, the next adventure starts from the beginning.
function journey.complete()
  for _, player in ipairs(match:players()) do
    player:save { level = 1 }
  end
end

return journey
