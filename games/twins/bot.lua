-- A bot taps the same cells as a person does. It takes a while to spot a pair, longer when it
-- leads, and leaves selected and hinted creatures alone, unless the game has stalled.

local paths = require "paths"

local SECONDS_TO_SPOT, SECONDS_OF_LUCK = 1.2, 4
local SECONDS_PER_OTHER_BOT = 1 -- So that a crowd of them still leaves people something to find.
local SECONDS_PER_POINT_AHEAD = 0.02
local SECONDS_BETWEEN_TAPS = 0.7
local SECONDS_OF_PATIENCE = 6

---@class Plan
---@field time number When to act.
---@field twin integer? The place to tap second.

local bot = {}

---@param player Player
---@return Plan
local function look_around(player)
  local best_rival, other_bots = nil, 0
  for _, other in ipairs(match:players()) do
    if other ~= player then
      best_rival = math.max(best_rival or 0, other.data.score)
      if other.is_bot then other_bots = other_bots + 1 end
    end
  end
  local lead = math.max(0, player.data.score - (best_rival or player.data.score))
  local seconds = SECONDS_TO_SPOT + SECONDS_OF_LUCK * math.random()
    + SECONDS_PER_OTHER_BOT * other_bots + SECONDS_PER_POINT_AHEAD * lead
  return { time = match.time + seconds }
end

---@param place integer
---@return boolean
local function is_spoken_for(place)
  local cell = state.cells[place]
  return #cell:find("selection"):children() > 0 or cell:find("hint") ~= nil
end

---@param player Player
---@return Plan
local function tap_first(player)
  local first, second = paths.find_twins(state.creatures)
  local plan = { time = match.time + SECONDS_BETWEEN_TAPS }
  local is_free = not is_spoken_for(first) and not is_spoken_for(second)
  if is_free or state.idle_seconds >= SECONDS_OF_PATIENCE then
    player:tap(state.cells[first])
    plan.twin = second
  end
  return plan
end

---@param player Player
---@param twin integer
---@return Plan
local function tap_second(player, twin)
  local held = player.data.selected
  -- If somebody was quicker to the twin, a second tap on the first creature lets it go.
  if held then player:tap(state.creatures[twin] and state.cells[twin] or held) end
  return look_around(player)
end

---@param player Player
function bot.play(player)
  if not state.playing then return end
  local plan = player.data.plan or look_around(player)
  if match.time >= plan.time then
    plan = plan.twin and tap_second(player, plan.twin) or tap_first(player)
  end
  player.data.plan = plan
end

return bot
