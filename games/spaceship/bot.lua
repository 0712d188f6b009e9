-- A bot works the same stick as a person does. It leaves each coin to whichever bot is best placed,
-- and hangs back while it leads, so that a newcomer has a chance and an expert has a race.

local coins = require "coins"
local ships = require "ships"
local sky = require "sky"

local PACE = 0.8 -- Of a ship's full speed.
local SIGHT, SIGHT_PER_COIN_BEHIND = 820, 110
local EASE_OFF = 180 -- With no coin to chase, a bot slows within this distance of its goal.

local bot = {}

---Where a ship that sets off now can meet a coin, and in how many seconds.
---@param ship Node
---@param coin Node
---@return number x
---@return number seconds
local function meeting(ship, coin)
  local ahead, above = coin.x - ship.x, coin.y - ship.y
  local speed = PACE * ships.SPEED
  -- The time t at which (ahead - coins.SPEED * t)² + above² = (speed * t)².
  local a, b = speed * speed - coins.SPEED * coins.SPEED, ahead * coins.SPEED
  local seconds = (math.sqrt(b * b + a * (ahead * ahead + above * above)) - b) / a
  return coin.x - coins.SPEED * seconds, seconds
end

---How far to the right this bot looks for coins.
---@param player Player
---@param players Player[]
---@return number
local function sight(player, players)
  local best = 0
  for _, other in ipairs(players) do
    best = math.max(best, other.data.score)
  end
  return math.min(SIGHT + SIGHT_PER_COIN_BEHIND * (best - player.data.score), sky.WIDTH)
end

---@param coin Node
---@param seconds number
---@param players Player[]
---@return boolean # Whether a bot that is already after this coin will be there well before.
local function is_spoken_for(coin, seconds, players)
  for _, other in ipairs(players) do
    if other.data.chasing == coin then
      local _, theirs = meeting(other.data.ship, coin)
      if theirs < 0.8 * seconds then return true end
    end
  end
  return false
end

---@param player Player
---@return Node? # The coin that it can reach soonest, if any is worth the trip.
local function choose_coin(player)
  local players = match:players()
  local farthest = sight(player, players)
  local choice, soonest = nil, math.huge
  for _, coin in ipairs(scene:find_all("coin")) do
    if not coin.data.taken and coin.x < farthest then
      local x, seconds = meeting(player.data.ship, coin)
      if x > 0 and seconds < soonest and not is_spoken_for(coin, seconds, players) then
        choice, soonest = coin, seconds
      end
    end
  end
  return choice
end

---@param player Player
function bot.fly(player)
  local pilot = player.data
  -- Each bot thinks five times a second, and no two on the same tick.
  if match.tick % 12 ~= pilot.seat then return end

  pilot.chasing = choose_coin(player)
  local x, y
  if pilot.chasing then
    x, y = meeting(pilot.ship, pilot.chasing), pilot.chasing.y
  else
    local drift = match.time / 3 + 2.4 * pilot.seat
    x, y = 380 + 160 * math.cos(1.7 * drift), 340 + 220 * math.sin(drift)
  end

  local right, up = x - pilot.ship.x, y - pilot.ship.y
  local push = PACE / math.max(math.sqrt(right * right + up * up), pilot.chasing and 1 or EASE_OFF)
  player.input.move.x, player.input.move.y = right * push, up * push
end

return bot
