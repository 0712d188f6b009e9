-- A bot works the same stick and buttons as a person. It goes for the nearest rock, or a rival who
-- comes much nearer, leads its missiles, and flies clear of a rock that is about to hit it.

local weapons = require "weapons"

local TICKS_BETWEEN_THOUGHTS = 6
local SIGHT = 1500 -- The whole field.
local SECONDS_FIRING, SECONDS_RESTING = 1.5, 1 -- The rests give people a chance.
local CLOSE_ENOUGH, MISSILE_RANGE, CRUISING_SPEED = 230, 480, 150
local LOOK_AHEAD, DANGER_RADIUS = 0.4, 30

local bot = {}

---@param a Node
---@param b Node
---@return number
local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

---How far a ship must turn to the left to face a point, from -π to π.
---@param ship Node
---@param x number
---@param y number
---@return number
local function bearing(ship, x, y)
  return (math.atan(y - ship.y, x - ship.x) - ship.rotation + math.pi) % (2 * math.pi) - math.pi
end

---@param ship Node
---@return Node?
local function choose_target(ship)
  local choice, least = nil, math.huge
  for _, rock in ipairs(scene:near(ship.x, ship.y, SIGHT, { category = "rock" })) do
    local range = distance(ship, rock)
    if range < least then choice, least = rock, range end
  end
  if not choice then return nil end -- There is a truce between waves.

  for _, rival in ipairs(scene:near(ship.x, ship.y, least / 3, { category = "ship" })) do
    if rival ~= ship and match.time >= rival.data.safe_until then return rival end
  end
  return choice
end

---Missiles keep the ship's velocity, so it is the difference in velocity that needs leading.
---@param ship Node
---@param target Node
---@return number
local function missile_bearing(ship, target)
  local seconds = distance(ship, target) / weapons.MISSILE_SPEED
  return bearing(ship,
    target.x + (target.body.vx - ship.body.vx) * seconds,
    target.y + (target.body.vy - ship.body.vy) * seconds)
end

---@param ship Node
---@return Node? # A rock that lies where the ship is drifting.
local function danger(ship)
  local x, y = ship.x + ship.body.vx * LOOK_AHEAD, ship.y + ship.body.vy * LOOK_AHEAD
  return scene:near(x, y, DANGER_RADIUS, { category = "rock" })[1]
end

---@param player Player
function bot.fly(player)
  local ship, input = player.data.ship, player.input
  if not ship.alive or (match.tick + player.data.seat) % TICKS_BETWEEN_THOUGHTS ~= 0 then return end

  local target = state.phase == "playing" and choose_target(ship)
  if not target then
    input.fly, input.missile, input.laser = { 0, 0 }, false, false
    return
  end

  local range, turn = distance(ship, target), missile_bearing(ship, target)
  local beat = (match.time + player.data.seat) % (SECONDS_FIRING + SECONDS_RESTING)
  input.missile = beat < SECONDS_FIRING and range < MISSILE_RANGE and math.abs(turn) < 0.15
  input.laser = range < weapons.LASER_RANGE and math.abs(bearing(ship, target.x, target.y)) < 0.05

  local speed = math.sqrt(ship.body.vx ^ 2 + ship.body.vy ^ 2)
  local wants_thrust = range > CLOSE_ENOUGH and speed < CRUISING_SPEED
  local rock = danger(ship)
  if rock and math.abs(bearing(ship, rock.x, rock.y)) > 1 then -- Too late to turn and shoot it.
    turn, wants_thrust = bearing(ship, 2 * ship.x - rock.x, 2 * ship.y - rock.y), true
  end
  local thrust = wants_thrust and math.abs(turn) < 0.8 and 1 or 0
  input.fly = { math.max(-1, math.min(1, -1.5 * turn)), thrust }
end

return bot
