-- A bot works the same stick and button as a person does. In order, it wants to dodge the king's
-- slam, to keep out of a goblin's reach, to pick up a heart if it is hurt, and to get on with the
-- level.

local boss = require "boss"
local caves = require "caves"
local combat = require "combat"
local heroes = require "heroes"
local levels = require "levels"
local paths = require "paths"

local TICKS_A_THOUGHT = 8
local TOO_CLOSE = 100
local FIRING_DISTANCE = 0.7 -- Of a weapon's range.
local ELBOW_ROOM = 50
local HEART_SIGHT = 260

local bot = {}

---@param hero Node
---@return Node? # The nearest cave, or else the king, or else the exit.
local function objective(hero)
  local nearest, least = nil, math.huge
  for _, cave in ipairs(caves.standing()) do
    local _, _, distance = combat.direction(hero, cave)
    if distance < least then nearest, least = cave, distance end
  end
  return nearest or scene.data.boss or levels.exit()
end

---@param hero Node
---@return Node?
local function heart_for(hero)
  if hero.data.health > 0.7 * heroes.HEALTH then return nil end
  local heart = scene:near(hero.x, hero.y, HEART_SIGHT, { category = "heart" })[1]
  if not heart then return nil end
  local obstacle = scene:ray(hero.x, hero.y, heart.x, heart.y, { category = { "wall", "cave" } })
  return not obstacle and heart or nil
end

---@param hero Node
---@return Node? # The mark of a slam that would hit this hero.
local function danger_to(hero)
  local warning = scene.data.warning
  if not (warning and warning.alive) then return nil end
  local _, _, distance = combat.direction(warning, hero)
  return distance < boss.SLAM_RADIUS + 30 and warning or nil
end

---Backs away along a curve, which slides along a wall where a straight line would stop.
---@param hero Node
---@param threat Node
---@return number dx
---@return number dy
local function retreat(hero, threat)
  local dx, dy = combat.direction(threat, hero)
  return 0.8 * dx - 0.6 * dy, 0.8 * dy + 0.6 * dx
end

---@param hero Node
---@return number dx
---@return number dy
local function spread_out(hero)
  for _, other in ipairs(heroes.all()) do
    local dx, dy, distance = combat.direction(other, hero)
    if other.id < hero.id and distance < ELBOW_ROOM then return 0.5 * dx, 0.5 * dy end
  end
  return 0, 0
end

---@param hero Node
---@param foe Node? The nearest goblin or cave in range.
---@param distance number How far off that is.
---@return number dx
---@return number dy
local function choose_way(hero, foe, distance)
  local threat = danger_to(hero) or distance < TOO_CLOSE and foe
  if threat then return retreat(hero, threat) end

  local heart = heart_for(hero)
  if heart then
    local dx, dy = combat.direction(hero, heart)
    return dx, dy
  end

  local goal = objective(hero)
  if not goal or state.outcome or distance < FIRING_DISTANCE * heroes.range(hero.data.player) then
    return spread_out(hero)
  end
  return paths.toward(hero, goal)
end

---@param player Player
function bot.play(player)
  -- No two bots think on the same tick.
  if match.tick % TICKS_A_THOUGHT ~= player.data.seat then return end
  local hero = player.data.hero
  local foe, distance = combat.nearest(hero, { "goblin", "cave" }, heroes.range(player))
  player.input.attack = foe ~= nil
  player.input.move = { choose_way(hero, foe, distance) }
end

return bot
