-- The players' heroes. One who falls gets up again, so long as another is still standing.

local combat = require "combat"
local figures = require "figures"
local hud = require "hud"
local levels = require "levels"
local missiles = require "missiles"

local COLORS = { "#58b7ff", "#ffd24a", "#ff7ab8", "#7dffb0" }
local SECONDS_DOWN = 6
local SAFE_ON_RISING, SAFE_AFTER_BLOW = 2, 0.4 -- Seconds in which a hero cannot be hurt.

local CLASSES = {
  warrior = { title = "Warrior", weapon = "hammer", reload = 0.55, speed = 200, other = "archer" },
  archer = { title = "Archer", weapon = "arrow", reload = 0.33, speed = 230, other = "warrior" },
}

---What this game keeps in `player.data`.
---@class Adventurer
---@field seat integer From 1 to 4. It decides the colour, and where the hero starts.
---@field color string
---@field class "warrior"|"archer"
---@field score integer In this round.
---@field hero Node? During a level.

local heroes = { HEALTH = 100 }

---@return Node[] # Those in the level, standing or fallen.
function heroes.all()
  local all = {}
  for _, player in ipairs(match:players()) do
    local hero = player.data.hero
    if hero and hero.alive then all[#all + 1] = hero end
  end
  return all
end

---@param player Player
---@return number # How far their weapon reaches.
function heroes.range(player) return missiles.KINDS[CLASSES[player.data.class].weapon].range end

---@return table[] # A row for each player, for the ending.
function heroes.scores()
  local rows = {}
  for place, player in ipairs(match:players()) do
    local data = player.data
    rows[place] = {
      name = player.name, color = data.color, score = data.score,
      portrait = "portrait_" .. data.class,
    }
  end
  return rows
end

---@param hero Node
local function show_health(hero)
  hud.show_health(hero.data.player, hero.data.health, heroes.HEALTH)
end

---@param player Player
---@return table # How the hud shows who they are.
local function badge(player)
  local class, color = player.data.class, player.data.color
  return { title = CLASSES[class].title, color = color, portrait = "portrait_" .. class }
end

---Gives a player's hero the figure, pace and panel of their class.
---@param player Player
local function equip(player)
  local data, class = player.data, CLASSES[player.data.class]
  figures.dress(data.hero, data.class)
  player:drive(data.hero, { kind = "top_down", speed = class.speed, acceleration = 2600 })
  hud.set_hero(player, badge(player))
  data.hero:burst("spawn")
end

local function lose_if_all_have_fallen()
  local all = heroes.all()
  for _, hero in ipairs(all) do
    if hero.data.health > 0 then return end
  end
  if #all > 0 then game.end_round("lost") end
end

---@param player Player
function heroes.join(player)
  local seat = 1
  while state.seats_taken[seat] do
    seat = seat + 1
  end
  state.seats_taken[seat] = true
  player.data.seat, player.data.color, player.data.score = seat, COLORS[seat], 0
  player.data.class = seat % 2 == 1 and "warrior" or "archer"
end

---@param player Player
function heroes.leave(player)
  state.seats_taken[player.data.seat] = false
  if match.scene ~= "level" then return end
  player.data.hero:remove()
  levels.watch(heroes.all())
  lose_if_all_have_fallen()
end

---Puts a player's hero at the start of the level.
---@param player Player
function heroes.add(player)
  local x, y = levels.start_point(player.data.seat)
  local hero = scene:add {
    name = "hero", x = x, y = y,
    body = {
      circle = 16, category = "hero", collides = { "wall", "cave" },
      friction = 0, allows_rotation = false,
    },
    data = {
      player = player, health = heroes.HEALTH, on_hurt = "hero_hurt", on_death = "hero_fell",
      heading = 0, ready_at = 0, safe_until = match.time + SAFE_ON_RISING,
    },
  }
  hero:add { texture = "ring", color = player.data.color, color_blend = 1, z = -10 }
  player.data.hero = hero
  hud.add(player, badge(player))
  hud.show_score(player, player.data.score)
  show_health(hero)
  equip(player)
  player:follow(hero, { smoothing = 0.12 })
  levels.watch(heroes.all())
end

---Attacks the nearest goblin, or else the nearest cave, or else straight ahead.
---@param player Player
local function attack(player)
  local hero, class, range = player.data.hero, CLASSES[player.data.class], heroes.range(player)
  local foe = combat.nearest(hero, "goblin", range) or combat.nearest(hero, "cave", range)
  local angle = foe and math.atan(foe.y - hero.y, foe.x - hero.x) or hero.data.heading
  hero.data.ready_at = match.time + class.reload
  figures.face(hero, math.cos(angle))
  figures.play(hero, "attack")
  missiles.launch(class.weapon, hero, angle)
end

---@param player Player
local function obey(player)
  local hero, move = player.data.hero, player.input.move
  if move.x ~= 0 or move.y ~= 0 then hero.data.heading = math.atan(move.y, move.x) end
  if player:pressed("swap") then
    player.data.class = CLASSES[player.data.class].other
    player:play("select")
    equip(player)
  end
  if player.input.attack and match.time >= hero.data.ready_at then attack(player) end
  figures.update(hero)
end

function heroes.update()
  for _, player in ipairs(match:players()) do
    if player.data.hero.data.health > 0 then obey(player) end
  end
end

---@param hero Node
---@param amount number
function heroes.heal(hero, amount)
  hero.data.health = math.min(heroes.HEALTH, hero.data.health + amount)
  hero:burst("heal")
  hero:play("heal")
  show_health(hero)
end

---@param hero Node
function game.hero_hurt(hero)
  hero.data.safe_until = match.time + SAFE_AFTER_BLOW
  hero.data.player.camera:shake(6, 0.25)
  hero:burst("damage")
  hero:play("hurt")
  show_health(hero)
end

---@param hero Node
function game.hero_fell(hero)
  hero.data.player:drive()
  hero:play("hero_die")
  lose_if_all_have_fallen()
  game.count_down(hero, SECONDS_DOWN)
end

---@param hero Node
---@param seconds integer Until the hero rises.
function game.count_down(hero, seconds)
  local player = hero.data.player
  if state.outcome then
    hud.notice(player, nil)
  elseif seconds > 0 then
    hud.notice(player, "Back in " .. seconds)
    hero:run(action.sequence { action.wait(1), action.call("count_down", seconds - 1) })
  else
    hud.notice(player, nil)
    hero.data.safe_until = match.time + SAFE_ON_RISING
    heroes.heal(hero, heroes.HEALTH / 2)
    equip(player)
  end
end

return heroes
